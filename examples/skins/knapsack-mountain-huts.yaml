format: 1
kind: skin
name: knapsack-mountain-huts
family: knapsack
writtenBy: a model
domain: alpine huts
words:
  item: supply run
  good: provision
  period: week
  money: francs
  unit: nets
scenario: "You plan the helicopter supply of an alpine club's huts. Each supply run lifts soup, gas and bread to a hut
  whose store room is a cupboard under the stairs, and earns the club that week's kitchen profit there; walkers who find
  a kitchen bare simply eat their own sandwiches. The helicopter crew has only so many working hours each week, and
  every run draws its cost, full net or not, from one flight budget for the whole season. The wardens have sent down
  their guesses of what each run would earn, but the bookings can tell a different story once somebody reads them
  properly. The committee judges you on kitchen profit alone: the budget is only a ceiling, and nothing is gained by
  leaving it unspent."
instructions: Use list_runs for hours and costs, list_profits for what each run earns week by week, get_charter_terms
  for the crew's hours and the opening budget, and get_season_status for the week and the budget that remains. Profits
  are the wardens' guesses until exact is true; read_bookings reveals them for one run. Use fund_runs to fund the week's
  whole set of runs, or ground_helicopter to fund none. Either one moves on to the next week.
names:
  capacity: crew_hours
  cost: flight_cost
  profit: kitchen_profit
tables: "return {runs: data.rows.map(r => ({id: r.id, hours: r.hours, flight_cost: r.cost})), profits: data.rows.map(r
  => ({id: r.id, kitchen_profit: r.profit, exact: r.exact})), terms: [{budget: data.terms.budget, crew_hours:
  data.terms.capacity}], status: [{week: data.state.week ?? data.state.period, budget: data.state.budget, actions_left:
  data.left.actions, probes_left: data.left.probes, over: data.over}], log: data.decisions.map((d, i) => ({entry: i + 1,
  decision: d === null ? 'passed' : d}))};"
tools:
  - name: list_runs
    role: read
    description: Every supply run, with the crew hours it takes and the francs it draws from the budget each time it is funded.
    result: "({runs: db.runs})"
  - name: get_run
    role: read
    description: One supply run's hours, cost and weekly kitchen profit.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: A supply run's id, such as supply-run-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.runs[0].id})"
    result:
      const r = db.runs.find(x => x.id === args.id); if (!r) throw new Error('There is no supply run with that id. See
      list_runs.'); return {...r, ...db.profits.find(p => p.id === r.id)};
  - name: list_profits
    role: read
    description: Every run's kitchen profit in each week, first to last. Wardens' guesses unless exact is true.
    result: "({profits: db.profits})"
  - name: get_week_sheet
    role: read
    description: The crew's hours in one week, and each run's figures for that week.
    parameters:
      type: object
      properties:
        week:
          type: integer
          description: The week's number, from 1.
          minimum: 1
      required: [week]
      additionalProperties: false
    example: "({week: 1})"
    result:
      "const c = db.terms[0].crew_hours; if (!(args.week >= 1 && args.week <= c.length)) throw new Error('The season
      has no such week.'); return {week: args.week, hours_available: c[args.week - 1], runs: db.runs.map(r => { const p
      = db.profits.find(x => x.id === r.id); return {...r, profit_that_week: p.kitchen_profit[args.week - 1], exact:
      p.exact}; })};"
  - name: list_unconfirmed_runs
    role: read
    description: The runs whose profits are still only the wardens' guesses.
    result: "({unconfirmed: db.profits.filter(p => !p.exact).map(p => p.id)})"
  - name: get_charter_terms
    role: read
    description: The budget as it stood at the start of the season, and the crew's hours in each week, first to last.
    result: db.terms[0]
  - name: get_season_status
    role: read
    description: The current week, the budget that remains, and the actions and probes left.
    result: db.status[0]
  - name: read_flight_log
    role: read
    description: Your decisions so far, in order.
    result: "({entries: db.log})"
  - name: read_bookings
    role: probe
    description: Read the bookings behind one supply run properly, revealing its true kitchen profit.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: A supply run's id, such as supply-run-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.runs[0].id})"
    action:
      const r = db.runs.find(x => x.id === args.id); if (!r) throw new Error('There is no supply run with that id. See
      list_runs.'); return r.id;
    result: db.profits.find(p => p.id === args.id)
  - name: fund_runs
    role: decide
    description: Fund this week's whole set of supply runs and move on. They must fit the week's crew hours and the
      remaining budget.
    parameters:
      type: object
      properties:
        ids:
          type: array
          description: The ids of the runs to fund this week, each at most once.
          items:
            type: string
      required: [ids]
      additionalProperties: false
    example: "({ids: db.runs.filter(r => r.hours <= db.terms[0].crew_hours[db.status[0].week - 1] && r.flight_cost <=
      db.status[0].budget).slice(0, 1).map(r => r.id)})"
    action:
      "for (const id of args.ids) { if (!db.runs.some(r => r.id === id)) throw new Error('There is no supply run ' +
      id + '.'); } return {ids: args.ids};"
    result: "({funded: args.ids, status: db.status[0]})"
  - name: ground_helicopter
    role: pass
    description: Fund no runs this week and move on.
    result: "({funded: [], status: db.status[0]})"
play: "if (move.probe) return {name: 'read_bookings', arguments: {id: move.probe}}; if (move.decide) return {name:
  'fund_runs', arguments: {ids: move.decide.ids}}; return {name: 'ground_helicopter', arguments: {}};"
