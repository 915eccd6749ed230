import { aggregation } from "./aggregation.ts";
import { audit } from "./audit.ts";
import { comparison } from "./comparison.ts";
import type { Operator, Operators } from "./operator.ts";
import { profile } from "./profile.ts";
import { ranking } from "./ranking.ts";

type Premise = Required<Pick<Operator, "en" | "zh" | "suppose">>;

const withoutEvent: Premise = {
  en: "Suppose that the event of record #{record} had not happened.",
  zh: "假设记录 #{record} 的事件没有发生。",
  suppose: ({ record }) => ({ without: record }),
};

const withoutAmendment: Premise = {
  en: "Suppose that record #{amendment} had never been written.",
  zh: "假设记录 #{amendment} 从未写下。",
  suppose: ({ amendment }) => ({ without: amendment }),
};

const withOtherAmount: Premise = {
  en: "Suppose that in the event of record #{record} the {amount} had really been {instead}.",
  zh: "假设记录 #{record} 的事件中，{amount}实际是{instead}。",
  suppose: ({ record, amount, instead }) => ({ instead: { index: record, field: amount, value: instead } }),
};

const withoutType: Premise = {
  en: 'Suppose that no "{event}" event had ever happened.',
  zh: "假设从未发生过任何“{event}”事件。",
  suppose: ({ event }) => ({ withoutType: event }),
};

/** Another family's question, asked of the log as it would have been. */
function whatIf(premise: Premise, asked: Operator): Operator {
  return { ...asked, en: `${premise.en} ${asked.en}`, zh: premise.zh + asked.zh, suppose: premise.suppose };
}

export const counterfactual: Operators = {
  "value-without-event": whatIf(withoutEvent, profile.value),
  "total-without-event": whatIf(withoutEvent, aggregation.total),
  "order-without-event": whatIf(withoutEvent, ranking.order),
  "refusals-without-event": whatIf(withoutEvent, audit["refused-count"]),
  "snapshot-without-amendment": whatIf(withoutAmendment, profile.snapshot),
  "gap-with-other-amount": whatIf(withOtherAmount, comparison.gap),
  "value-without-type": whatIf(withoutType, profile.value),
};
