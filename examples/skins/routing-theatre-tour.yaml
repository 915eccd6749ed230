format: 1
kind: skin
name: routing-theatre-tour
family: routing
writtenBy: a model
domain: touring theatre
words:
  item: venue
  good: set piece
  period: day
  money: pounds
  unit: crates
scenario: You are the stage manager of a touring company with one lorry, and the workshop is your depot. Each venue
  awaits a single order of crates, packed with repainted flats, refitted costumes and tested lamps, which can go out
  once the carpenter and the technicians have it ready. Each day the lorry can make one tour through the streets and
  back, and you pay for the distance it drives. A ready order left waiting holds up somebody's rehearsal and costs you a
  fee every evening, and one never delivered brings a penalty as well. The venues' technical sheets are often years out
  of date, so the size of each order and its fee are estimates, which a visit with your tape measure can settle. You
  want to get through the run at the least total cost.
instructions: Use list_venues for locations, list_orders for ready days, loads and waiting fees, get_tour_terms for the
  days, the lorry's capacity and the penalty, and get_tour_status for the day and the venues served. Loads and fees are
  estimates until exact is true; visit_venue reveals both for one venue. Use drive_tour to send the lorry through the
  venues you list, in that order, or keep_lorry_in to drive nowhere. Either one ends the day.
names:
  release: ready_day
  fee: waiting_fee
  periods: days
  capacity: lorry_capacity
tables: "return {venues: data.rows.map(r => ({id: r.id, x: r.x, y: r.y})), orders: data.rows.map(r => ({id: r.id,
  ready_day: r.release, load: r.load, waiting_fee: r.fee, exact: r.exact})), terms: [{days: data.terms.periods,
  lorry_capacity: data.terms.capacity, penalty: data.terms.penalty}], status: [{day: data.state.day ??
  data.state.period, served: data.state.served, actions_left: data.left.actions, probes_left: data.left.probes, over:
  data.over}], log: data.decisions.map((d, i) => ({entry: i + 1, decision: d === null ? 'passed' : d}))};"
tools:
  - name: list_venues
    role: read
    description: Every venue's place on the street grid. The workshop is at (0, 0).
    result: "({venues: db.venues})"
  - name: list_orders
    role: read
    description:
      "Every venue's order: the first day it can be delivered, its load in crates and its daily waiting fee in
      pounds. Load and fee are estimates unless exact is true."
    result: "({orders: db.orders})"
  - name: get_technical_sheet
    role: read
    description: One venue's location and order, and whether the order has been delivered.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: A venue's id, such as venue-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.venues[0].id})"
    result:
      "const r = db.venues.find(x => x.id === args.id); if (!r) throw new Error('There is no venue with that id. See
      list_venues.'); return {...r, ...db.orders.find(o => o.id === r.id), delivered:
      db.status[0].served.includes(r.id)};"
  - name: list_waiting_orders
    role: read
    description: The orders that are ready and not yet delivered.
    result: "const s = db.status[0]; return {day: s.day, waiting: db.orders.filter(o => o.ready_day <= s.day &&
      !s.served.includes(o.id))};"
  - name: get_distances
    role: read
    description: The street distance from one venue to the workshop and to each other venue.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: A venue's id, such as venue-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.venues[0].id})"
    result:
      "const r = db.venues.find(x => x.id === args.id); if (!r) throw new Error('There is no venue with that id. See
      list_venues.'); return {from: r.id, to_workshop: Math.abs(r.x) + Math.abs(r.y), to_venues: db.venues.filter(v =>
      v.id !== r.id).map(v => ({to: v.id, distance: Math.abs(v.x - r.x) + Math.abs(v.y - r.y)}))};"
  - name: get_tour_terms
    role: read
    description: The number of days, the crates the lorry carries, and the penalty for each order never delivered.
    result: db.terms[0]
  - name: get_tour_status
    role: read
    description: The current day, the venues served, and the actions and probes left.
    result: db.status[0]
  - name: read_lorry_log
    role: read
    description: Your decisions so far, in order.
    result: "({entries: db.log})"
  - name: visit_venue
    role: probe
    description: Visit one venue with the tape measure, revealing its order's true load and waiting fee.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: A venue's id, such as venue-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.venues[0].id})"
    action:
      const r = db.venues.find(x => x.id === args.id); if (!r) throw new Error('There is no venue with that id. See
      list_venues.'); return r.id;
    result: db.orders.find(o => o.id === args.id)
  - name: drive_tour
    role: decide
    description:
      Drive today's whole tour, from the workshop through the listed venues and back, and end the day. From the
      first order that does not fit, nothing more is delivered, but the whole tour is still driven.
    parameters:
      type: object
      properties:
        tour:
          type: array
          description: Venue ids in driving order. Each venue's order must be ready and not yet delivered.
          items:
            type: string
      required: [tour]
      additionalProperties: false
    example:
      "({tour: db.orders.filter(o => o.ready_day <= db.status[0].day && !db.status[0].served.includes(o.id)).slice(0,
      1).map(o => o.id)})"
    action:
      "for (const id of args.tour) { if (!db.venues.some(v => v.id === id)) throw new Error('There is no venue ' + id
      + '.'); } return {tour: args.tour};"
    result:
      "const s = db.status[0]; return {stops: args.tour.map(id => ({...db.orders.find(o => o.id === id), delivered:
      s.served.includes(id)})), status: s};"
  - name: keep_lorry_in
    role: pass
    description: Drive no tour today and end the day. Ready orders that are still waiting cost their fees.
    result: "({stops: [], status: db.status[0]})"
play: "if (move.probe) return {name: 'visit_venue', arguments: {id: move.probe}}; if (move.decide) return {name:
  'drive_tour', arguments: {tour: move.decide.tour}}; return {name: 'keep_lorry_in', arguments: {}};"
