format: 1
kind: skin
name: tardiness-violin-dealer
family: tardiness
writtenBy: a model
domain: violin dealing
words:
  item: violin
  good: instrument
  period: hour
  money: guineas
  unit: hours
scenario: You deal quietly in old violins, and several are promised to players who will take them home for a week before
  naming a figure. Each must first be put in playing order by your one workshop crew, who take a single instrument at a
  time and go straight on to the next. Musicians are proud, and for every hour that a violin is late you pay its player
  an agreed sum; an early one earns you nothing. Your daybook holds only estimates of the work each needs and of when it
  is wanted, though looking an instrument over and having a word with its player will settle both. You choose the order
  at the bench, and want to pay as little for lateness as you can.
instructions: Use list_violins for each instrument's bench hours, due hour and late fee, and get_workshop_status for the
  clock and what is finished. Bench hours and due hours are estimates until exact is true; examine_violin reveals both
  for one instrument. Use set_up_violin to have the crew do a chosen violin next, to its end, or take_next_on_rack to
  have them do the first listed one that is unfinished.
names:
  weight: late_fee
  duration: bench_hours
  due: due_hour
tables: "return {violins: data.rows.map(r => ({id: r.id, late_fee: r.weight, bench_hours: r.duration, due_hour: r.due,
  exact: r.exact})), status: [{clock: data.state.clock, finished: data.state.finished, actions_left: data.left.actions,
  probes_left: data.left.probes, over: data.over}], log: data.decisions.map((d, i) => ({entry: i + 1, decision: d ===
  null ? 'passed' : d}))};"
tools:
  - name: list_violins
    role: read
    description:
      Every violin in rack order, with its late fee in guineas per hour, bench hours and due hour. The last two
      are estimates unless exact is true.
    result: "({violins: db.violins})"
  - name: get_violin
    role: read
    description: One violin's figures, and whether it is finished.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: A violin's id, such as violin-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.violins[0].id})"
    result:
      "const r = db.violins.find(x => x.id === args.id); if (!r) throw new Error('There is no violin with that id. See
      list_violins.'); return {...r, done: db.status[0].finished.includes(r.id)};"
  - name: view_rack
    role: read
    description: The violins not yet finished, in listed order.
    result: "({waiting: db.violins.filter(v => !db.status[0].finished.includes(v.id))})"
  - name: list_finished_violins
    role: read
    description: The violins already put in playing order.
    result: "({ready: db.status[0].finished.map(id => db.violins.find(v => v.id === id) || {id})})"
  - name: list_unconfirmed_violins
    role: read
    description: The violins whose bench hours and due hour are still estimates.
    result: "({unconfirmed: db.violins.filter(v => !v.exact).map(v => v.id)})"
  - name: get_workshop_status
    role: read
    description: The hour on the workshop clock, the violins finished, and the actions and probes left.
    result: db.status[0]
  - name: read_daybook
    role: read
    description: Your decisions so far, in order.
    result: "({entries: db.log})"
  - name: examine_violin
    role: probe
    description: Look one violin over and speak to its player, revealing its true bench hours and due hour.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: A violin's id, such as violin-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.violins[0].id})"
    action:
      const r = db.violins.find(x => x.id === args.id); if (!r) throw new Error('There is no violin with that id. See
      list_violins.'); return r.id;
    result: db.violins.find(v => v.id === args.id)
  - name: set_up_violin
    role: decide
    description: Have the crew put one unfinished violin in playing order next, working on it to the end.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: A violin's id, such as violin-1.
      required: [id]
      additionalProperties: false
    example: "({id: (db.violins.find(v => !db.status[0].finished.includes(v.id)) || db.violins[0]).id})"
    action:
      "const r = db.violins.find(x => x.id === args.id); if (!r) throw new Error('There is no violin with that id. See
      list_violins.'); return {id: r.id};"
    result: "({violin: db.violins.find(v => v.id === args.id), status: db.status[0]})"
  - name: take_next_on_rack
    role: pass
    description: Have the crew do the first listed violin that is not yet finished.
    result: "({ready: db.violins.filter(v => db.status[0].finished.includes(v.id)), status: db.status[0]})"
play: "if (move.probe) return {name: 'examine_violin', arguments: {id: move.probe}}; if (move.decide) return {name:
  'set_up_violin', arguments: {id: move.decide.id}}; return {name: 'take_next_on_rack', arguments: {}};"
