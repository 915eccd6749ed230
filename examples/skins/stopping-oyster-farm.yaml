format: 1
kind: skin
name: stopping-oyster-farm
family: stopping
writtenBy: a model
domain: oyster farming
words:
  item: buyer
  good: oyster
  period: tide
  money: pounds
  unit: bags
scenario: You run an oyster farm on the estuary, and one lot is ready to sell. It came from the hatchery as spat, was
  shaken in its bags at low water until the shells grew deep, and fattened on the trestles near the channel. The
  laboratory has passed its sample, and the oysters now stand in clean water. Buyers come down to the shed one after
  another, each naming a figure for the whole lot. Whenever you send one away you pay to keep the tanks running, and
  that buyer does not return. You want the most for the lot once the tanks are paid for.
instructions: Use get_current_buyer to see the offer before you, get_market_terms for the range of offers and the tank
  cost, and list_buyers for the order of callers. An offer is only an estimate until exact is true. The other reading
  tools show single buyers, the queue and your records. Use sell_lot to sell and end the work, or turn_down_buyer to pay
  the tank cost and meet the next buyer.
names:
  low: lowest_offer
  high: highest_offer
  wait: tank_cost
tables: "return {buyers: data.rows.map((r, i) => ({id: r.id, place: i + 1, offer: r.offer, exact: r.exact})), terms:
  [{lowest_offer: data.terms.low, highest_offer: data.terms.high, tank_cost: data.terms.wait}], status: [{current:
  data.state.current ?? null, ended: data.state.ended, actions_left: data.left.actions, probes_left: data.left.probes,
  over: data.over}], log: data.decisions.map((d, i) => ({entry: i + 1, decision: d === null ? 'passed' : d}))};"
tools:
  - name: list_buyers
    role: read
    description: Every buyer in order of arrival, with the offer. An offer is an estimate unless exact is true.
    result: "({buyers: db.buyers})"
  - name: get_buyer
    role: read
    description: One buyer's place in the order and offer.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: A buyer's id, such as buyer-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.buyers[0].id})"
    result:
      const r = db.buyers.find(x => x.id === args.id); if (!r) throw new Error('There is no buyer with that id. See
      list_buyers.'); return r;
  - name: get_current_buyer
    role: read
    description: The buyer now at the shed, and the offer made.
    result: "const s = db.status[0]; return {ended: s.ended, buyer: s.ended ? 'none' : (db.buyers.find(b => b.id ===
      s.current) || 'none')};"
  - name: list_buyers_to_come
    role: read
    description: The buyers still to come after the current one, in order.
    result:
      "const s = db.status[0]; const i = db.buyers.findIndex(b => b.id === s.current); return {to_come: s.ended || i <
      0 ? [] : db.buyers.slice(i + 1)};"
  - name: list_offers_heard
    role: read
    description: The offers that have been shown so far. Those turned down cannot be taken up again.
    result: "({offers: db.buyers.filter(b => b.exact)})"
  - name: get_market_terms
    role: read
    description: The lowest and highest possible offers, and the tank cost paid for each buyer turned down, in pounds.
    result: db.terms[0]
  - name: get_sale_status
    role: read
    description: The current buyer, whether the sale has ended, and the actions left.
    result: db.status[0]
  - name: read_shed_book
    role: read
    description: Your decisions so far, in order.
    result: "({entries: db.log})"
  - name: sell_lot
    role: decide
    description:
      Sell the whole lot and end the work. Naming a later buyer turns down all before that one, at the tank cost
      each, and takes that buyer's offer, whatever it is.
    parameters:
      type: object
      properties:
        id:
          type: string
          description: A buyer's id, such as buyer-1.
      required: [id]
      additionalProperties: false
    example: "({id: db.status[0].current})"
    action:
      "const r = db.buyers.find(x => x.id === args.id); if (!r) throw new Error('There is no buyer with that id. See
      list_buyers.'); return {id: r.id};"
    result: "({sold_to: db.buyers.find(b => b.id === args.id) || args.id, status: db.status[0]})"
  - name: turn_down_buyer
    role: pass
    description: Turn down the current buyer for good, pay the tank cost and meet the next, if there is one.
    result: "const s = db.status[0]; return {status: s, next_buyer: s.ended ? 'none' : (db.buyers.find(b => b.id ===
      s.current) || 'none')};"
play: "if (move.decide) return {name: 'sell_lot', arguments: {id: move.decide.id}}; return {name: 'turn_down_buyer',
  arguments: {}};"
