import { template } from "./template.ts";

export const business = {
  "business-apps": template({
    keywords:
      "erp crm salesforce hubspot odoo sap airtable servicenow zendesk hr payroll employee onboarding customer-support helpdesk enterprise vendor procurement ceo executive operations business",
    blueprint:
      "Merge two customer exports into an import for a new CRM, keeping each contact's links. The skill decides when two records are one company, which source wins for each field, and who owns the result.",
    inputs: {
      "crm.csv": "Accounts and contacts, with near-duplicates",
      "erp.csv": "The same customers under other ids and spellings",
    },
    deliver: {
      "out/accounts.csv": ["One row a company", "table", "Surviving values and owners"],
      "out/id-map.json": [
        "Each old id and its new one",
        "json",
        "Every old id occurs once and leads to the right account",
      ],
    },
    constraints: [
      "Include distinct companies with like names, and a chain of three duplicates.",
      "Refuse plain concatenation and newest-record-wins.",
    ],
  }),
  ecommerce: template({
    keywords:
      "ecommerce e-commerce seller amazon ebay etsy marketplace listing sku inventory retail merchandising dropshipping fulfillment shopping supplier restock catalog",
    blueprint:
      "Work out what a shop can really sell and what to reorder. The skill decides how bundles, returns and reserved units count, and how the reorder point is rounded to a supplier's packs.",
    inputs: {
      "orders.csv": "Orders from two channels, with cancellations and returns",
      "catalog.json": "SKUs, bundles, stock, lead times and pack sizes",
    },
    deliver: {
      "out/stock.csv": ["sku, sellable", "table", "Sellable units of each SKU"],
      "out/purchases.csv": ["supplier, sku, quantity", "table", "Exactly the needed orders, in whole packs"],
    },
    constraints: [
      "Let two bundles share a part, and one SKU be discontinued.",
      "Refuse a plan that reorders everything or reads demand from gross orders.",
    ],
  }),
  "finance-investment": template({
    keywords:
      "finance financial investment investor stock equity portfolio trading backtest backtesting valuation dcf accounting ledger budget revenue cash-flow tax earnings dividend bond cfo fundraising sec economic",
    blueprint:
      "Reconcile a broker's statement with the books, then compute realised gains. The skill decides the matching window, which lots a sale uses, and how splits and fees change the cost basis.",
    inputs: {
      "trades.csv": "The books: purchases, sales and fees",
      "statement.csv": "The broker's lines, with late settlement and a double entry",
      "actions.json": "Splits and dividends",
    },
    deliver: {
      "out/breaks.csv": ["reference, kind, amount", "table", "The true differences only"],
      "out/gains.json": ["Realised gain and open lots, by security", "json", "Exact to the cent"],
    },
    constraints: [
      "Use decimal arithmetic and invented securities.",
      "Refuse a balancing entry that hides a difference, and average cost in place of lots.",
    ],
  }),
  "health-fitness": template({
    keywords:
      "fitness workout exercise gym strength muscle running marathon athlete calorie macros weight-loss strava garmin heart-rate personal-trainer cardio",
    blueprint:
      "Read a training log and set next week's sessions. The skill decides which sets count, when a lift goes up or is cut back, and how loads are rounded to the plates at hand.",
    inputs: {
      "sessions.csv": "Sets, loads in kg and lb, effort and missed days",
      "athlete.json": "Free days and equipment",
    },
    deliver: {
      "out/progress.csv": ["lift, estimated maximum, status", "table", "Each lift's figure and status"],
      "out/week.json": ["Days, lifts, sets and loads", "json", "The prescribed loads, on permitted days"],
    },
    constraints: [
      "The athlete is invented; include one stalled lift and warm-up sets.",
      "Refuse a copy of last week and a flat increase.",
    ],
  }),
  payment: template({
    keywords:
      "payment stripe paypal billing invoice subscription refund chargeback checkout pci payout proration dunning merchant credit-card",
    blueprint:
      "Build the state of each charge from a processor's notifications and explain a payout. The skill decides the allowed changes of state, which fees come back with a refund, and the payout's cut-off.",
    inputs: {
      "webhooks.jsonl": "Signed events, repeated and out of order; one signature is wrong",
      "account.json": "Fees, currencies and a made-up signing key",
    },
    deliver: {
      "out/charges.csv": ["charge, state, net", "table", "Final states and net amounts in minor units"],
      "settle.py": [
        "Prints the payout for a file of events",
        "command",
        "The right payout for hidden events in any order",
      ],
    },
    constraints: [
      "Include a partial refund and a currency with no decimals; no card numbers.",
      "Refuse last-event-wins, and any effect of a repeated or badly signed event.",
    ],
  }),
  "project-management": template({
    keywords:
      "project-management sprint scrum agile kanban backlog roadmap jira linear milestone epic user-story prd stakeholder okr gantt product-manager prioritization retrospective ticket planning plan track",
    blueprint:
      "Plan a sprint from a backlog with dependencies and forecast a milestone. The skill decides when an item is ready, how items are ranked, and how leave reduces capacity.",
    inputs: {
      "backlog.csv": "Estimates, value, dependencies and status",
      "team.json": "People, leave, and the results of past sprints",
    },
    deliver: {
      "out/sprint.csv": ["item, rank, assignee", "table", "The chosen items in order, within capacity"],
      "out/forecast.json": ["Critical path and end date", "json", "The path and the date on working days"],
    },
    constraints: [
      "Make the best-valued item depend on one that is not ready; state how ties break.",
      "Refuse an empty sprint, and one filled by value alone.",
    ],
  }),
  "real-estate-legal": template({
    keywords:
      "legal law lawyer attorney clause nda lease tenant landlord real-estate mortgage rental litigation gdpr regulatory regulation compliance patent employment privacy-policy court",
    blueprint:
      "Abstract a lease with its amendments into a rent schedule and its deadlines. The skill decides which document prevails, how notice periods are counted, and how capped increases compound.",
    inputs: {
      "lease.md": "An invented lease with numbered clauses",
      "amendments.md": "Signed and unsigned changes, not in date order",
      "index.csv": "A price index by month",
    },
    deliver: {
      "out/rent.csv": ["period, rent, clause", "table", "Each period's rent and the clause behind it"],
      "out/abstract.md": [
        "Parties, term, options and deadlines",
        "sections",
        "The governing dates, and no superseded ones",
      ],
    },
    constraints: [
      "Every answer follows from the documents and the skill, not from real law.",
      "Refuse a pasted lease, and terms from the unsigned amendment.",
    ],
  }),
  "sales-marketing": template({
    keywords:
      "marketing sales seo campaign lead funnel conversion advertising ad ads outreach prospect competitor competitive positioning pricing growth churn attribution go-to-market cro market-size startup cmo",
    blueprint:
      "Attribute won deals to campaigns and divide next month's budget. The skill decides how campaign tags are cleaned, the look-back window, and each touch's share of the credit.",
    inputs: {
      "touches.csv": "Visits with untidy tags, staff traffic and repeats",
      "deals.csv": "Deals with dates, values and outcomes",
      "spend.csv": "Cost and budget limits by campaign",
    },
    deliver: {
      "out/attribution.csv": ["campaign, revenue, return", "table", "Each share, with a total equal to won revenue"],
      "out/budget.json": ["Next month's amounts", "json", "The allocation that the rules give"],
    },
    constraints: [
      "First-touch and last-touch credit must each give another ranking than the skill's.",
      "Refuse an even split, and credit for touches after the sale.",
    ],
  }),
};
