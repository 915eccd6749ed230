format: 1
kind: skin
name: inventory-seed-bank
family: inventory
writtenBy: a model
domain: seed banking
words:
  item: accession
  good: seed
  period: season
  money: euros
  unit: packets
scenario: You run the distribution desk of a seed bank that keeps wild relatives of crops, dried and frozen in foil
  packets. Plant breeders buy from your freezer, which starts empty and has only so much shelf room for each accession.
  At the start of each season you may order packets from the glasshouse where the accessions are grown out. It charges
  for every packet, and adds one fee for the consignment however many accessions it holds. Packets left at the end of a
  season cost money to keep frozen, and breeders who find the shelf bare go elsewhere. The curators argue over what will
  be wanted, and the catalogue holds only their estimates, but a technician can go through an accession's request file
  and get the true figures. You want the best balance over the seasons of the grant.
instructions: Use list_accessions for prices and costs, list_demand for the packets wanted each season, get_supply_terms
  for the shelf limit and consignment fee, and get_desk_status for the season and stock. Demand is an estimate until
  exact is true; check_request_file reveals it for one accession. Use order_packets to place the season's whole order,
  or skip_order to order nothing. Either one sells from stock and moves on to the next season.
names:
  cap: shelf_limit
  fee: consignment_fee
  holding: freezer_cost
tables: "const stock = data.state.stock || {}; return {accessions: data.rows.map(r => ({id: r.id, price: r.price, cost:
  r.cost, freezer_cost: r.holding})), requests: data.rows.map(r => ({id: r.id, demand: r.demand, exact: r.exact})),
  shelf: data.rows.map(r => ({id: r.id, packets: stock[r.id] || 0})), terms: [{shelf_limit: data.terms.cap,
  consignment_fee: data.terms.fee, seasons: data.rows[0].demand.length}], status: [{season: data.state.season ??
  data.state.period, actions_left: data.left.actions, probes_left: data.left.probes, over: data.over}], log:
  data.decisions.map((d, i) => ({entry: i + 1, decision: d === null ? 'passed' : d}))};"
tools:
  - name: list_accessions
    role: read
    description: Every accession with its selling price, glasshouse cost and freezer cost per season, all in euros per packet.
    result: "({accessions: db.accessions})"
  - name: get_accession
    role: read
    description: One accession's prices, demand and packets in stock.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: An accession's id, such as accession-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.accessions[0].id})"
    result:
      "const r = db.accessions.find(x => x.id === args.id); if (!r) throw new Error('There is no accession with that
      id. See list_accessions.'); return {...r, ...db.requests.find(x => x.id === r.id), stock: db.shelf.find(x => x.id
      === r.id).packets};"
  - name: list_demand
    role: read
    description: The packets wanted of every accession in each season, first to last. Estimates unless exact is true.
    result: "({requests: db.requests})"
  - name: get_season_demand
    role: read
    description: The packets wanted of each accession in one season.
    parameters:
      type: object
      properties:
        season:
          type: integer
          description: The season's number, from 1.
          minimum: 1
      required: [season]
      additionalProperties: false
    example: "({season: 1})"
    result: "if (!(args.season >= 1 && args.season <= db.terms[0].seasons)) throw new Error('The grant covers no such
      season.'); return {season: args.season, requests: db.requests.map(r => ({id: r.id, packets_wanted:
      r.demand[args.season - 1], exact: r.exact}))};"
  - name: view_freezer
    role: read
    description: The packets of each accession now in stock, and the shelf limit for each.
    result: "({shelf_limit: db.terms[0].shelf_limit, shelf: db.shelf})"
  - name: get_supply_terms
    role: read
    description:
      The most packets of each accession in stock after an order, the fee for any order that is not empty, and
      the number of seasons.
    result: db.terms[0]
  - name: get_desk_status
    role: read
    description: The current season, the stock, and the actions and probes left.
    result: "({...db.status[0], stock: Object.fromEntries(db.shelf.map(s => [s.id, s.packets]))})"
  - name: read_order_book
    role: read
    description: Your decisions so far, in order.
    result: "({entries: db.log})"
  - name: check_request_file
    role: probe
    description: Have a technician go through one accession's request file, revealing its true demand.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: An accession's id, such as accession-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.accessions[0].id})"
    action:
      const r = db.accessions.find(x => x.id === args.id); if (!r) throw new Error('There is no accession with that
      id. See list_accessions.'); return r.id;
    result: db.requests.find(r => r.id === args.id)
  - name: order_packets
    role: decide
    description: Place this season's whole order, which arrives at once. Breeders then buy, and the next season begins.
      Accessions left out are not ordered.
    parameters:
      type: object
      properties:
        lines:
          type: array
          description: At most one line for each accession.
          items:
            type: object
            properties:
              id:
                type: string
                description: The accession's id.
              packets:
                type: integer
                description: Whole packets to order.
                minimum: 0
            required: [id, packets]
            additionalProperties: false
      required: [lines]
      additionalProperties: false
    example: "({lines: [{id: db.accessions[0].id, packets: Math.min(1, db.terms[0].shelf_limit)}]})"
    action: const quantities = {}; for (const l of args.lines) { if (!db.accessions.some(a => a.id === l.id)) throw new
      Error('There is no accession ' + l.id + '.'); if (l.id in quantities) throw new Error('List ' + l.id + ' only
      once.'); quantities[l.id] = l.packets; } return {quantities};
    result: "({ordered: args.lines, status: ({...db.status[0], stock: Object.fromEntries(db.shelf.map(s => [s.id,
      s.packets]))})})"
  - name: skip_order
    role: pass
    description: Order nothing this season, sell from stock and move on.
    result: "({ordered: [], status: ({...db.status[0], stock: Object.fromEntries(db.shelf.map(s => [s.id, s.packets]))})})"
play: "if (move.probe) return {name: 'check_request_file', arguments: {id: move.probe}}; if (move.decide) return {name:
  'order_packets', arguments: {lines: Object.entries(move.decide.quantities).map(([id, packets]) => ({id, packets}))}};
  return {name: 'skip_order', arguments: {}};"
