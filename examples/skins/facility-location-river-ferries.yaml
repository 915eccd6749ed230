format: 1
kind: skin
name: facility-location-river-ferries
family: facility-location
writtenBy: a model
domain: river post
words:
  item: island
  good: letter
  period: season
  money: rupees
  unit: mailbags
scenario: You manage the cooperative that carries the post by boat through the delta. Your clients are the villages, and
  your depots are landing stages, each needing piles, a shed and a keeper on whichever island you choose for it. Once
  you stop building, every village is served by canoe from the open stage that reaches it most cheaply, or by hired
  launch if that costs less or there is no stage. The charts are old and the channels move with every flood, so the
  costs of building on an island and of reaching the villages from it are estimates, which a pilot with a sounding pole
  can put right. You want the post to reach every village at the least total cost.
instructions: Use list_islands for the cost of each stage, read_charts for the canoe costs to the villages,
  get_launch_terms for the hired launch, and get_network_status for what is open. An island's figures are estimates
  until exact is true; send_pilot reveals them. Use open_stage to open a landing stage on one island at a time. When you
  want no more, start_post_service serves the villages and ends the work.
names:
  opening: stage_cost
  service: canoe_costs
  fallback: launch_cost
tables: "return {islands: data.rows.map(r => ({id: r.id, stage_cost: r.opening, exact: r.exact})), charts:
  data.rows.map(r => ({id: r.id, canoe_costs: r.service, exact: r.exact})), terms: [{launch_cost: data.terms.fallback,
  villages: data.rows[0].service.length}], status: [{opened: data.state.opened, ended: data.state.ended, actions_left:
  data.left.actions, probes_left: data.left.probes, over: data.over}], log: data.decisions.map((d, i) => ({entry: i + 1,
  decision: d === null ? 'passed' : d}))};"
tools:
  - name: list_islands
    role: read
    description: Every island with the cost in rupees of opening a stage there. Estimates unless exact is true.
    result: "({islands: db.islands})"
  - name: get_island
    role: read
    description: One island's stage cost and canoe costs, and whether its stage is open.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: An island's id, such as island-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.islands[0].id})"
    result:
      "const r = db.islands.find(x => x.id === args.id); if (!r) throw new Error('There is no island with that id. See
      list_islands.'); return {...r, ...db.charts.find(c => c.id === r.id), open: db.status[0].opened.includes(r.id)};"
  - name: read_charts
    role: read
    description: The cost of serving each village from each island, with the villages in the same order in every list.
      Estimates unless exact is true.
    result: "({charts: db.charts})"
  - name: get_village
    role: read
    description: The cost of serving one village from each island, and by hired launch.
    parameters:
      type: object
      properties:
        village:
          type: integer
          description: The village's place in the lists of canoe costs, from 1.
          minimum: 1
      required: [village]
      additionalProperties: false
    example: "({village: 1})"
    result:
      "if (!(args.village >= 1 && args.village <= db.terms[0].villages)) throw new Error('There is no such village.');
      return {village: args.village, launch_cost: db.terms[0].launch_cost, by_canoe: db.charts.map(c => ({id: c.id,
      cost: c.canoe_costs[args.village - 1], exact: c.exact}))};"
  - name: list_open_stages
    role: read
    description: The islands where you have opened a stage.
    result: "({stages: db.islands.filter(i => db.status[0].opened.includes(i.id))})"
  - name: get_launch_terms
    role: read
    description: What the hired launch costs for each village it serves, and the number of villages.
    result: db.terms[0]
  - name: get_network_status
    role: read
    description: The stages opened, whether the work has ended, and the actions and probes left.
    result: db.status[0]
  - name: read_minute_book
    role: read
    description: Your decisions so far, in order.
    result: "({entries: db.log})"
  - name: send_pilot
    role: probe
    description: Send a pilot to sound one island, revealing its true stage cost and canoe costs.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: An island's id, such as island-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.islands[0].id})"
    action:
      const r = db.islands.find(x => x.id === args.id); if (!r) throw new Error('There is no island with that id. See
      list_islands.'); return r.id;
    result: ({...db.islands.find(i => i.id === args.id), ...db.charts.find(c => c.id === args.id)})
  - name: open_stage
    role: decide
    description: Open a landing stage on one island and pay its stage cost.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: An island's id, such as island-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.islands[0].id})"
    action:
      "const r = db.islands.find(x => x.id === args.id); if (!r) throw new Error('There is no island with that id. See
      list_islands.'); return {id: r.id};"
    result: "({island: ({...db.islands.find(i => i.id === args.id), ...db.charts.find(c => c.id === args.id)}), status:
      db.status[0]})"
  - name: start_post_service
    role: pass
    description: Open no more stages, pay to serve every village once, and end the work.
    result: "({service_started: true, status: db.status[0]})"
play: "if (move.probe) return {name: 'send_pilot', arguments: {id: move.probe}}; if (move.decide) return {name:
  'open_stage', arguments: {id: move.decide.id}}; return {name: 'start_post_service', arguments: {}};"
