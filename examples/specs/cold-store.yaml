theme: logistics
languages: [en, zh]
entities: Cold rooms in a refrigerated depot.
time: Days and hours.
events: Pallets are taken in, sent out, or moved between two rooms. A room is chilled by some degrees. A room is defrosted.
variables: For each room its fixed capacity, its pallets, its temperature, and its frost.
constraints: >
  No room holds more than its capacity. Taking pallets in warms a room by a degree for every four, and a room above 8
  degrees takes none. Chilling adds frost, never goes below minus 20, and is refused while the frost is over a limit.
  Only a room that is at most half full can be defrosted, which clears the frost and warms it.
validity: Fire drills, sensor tests and planning drafts do not count.
noise: Hauliers' enquiries and talk of repairs.
difficulty: From 3 rooms to 9.
questions: Pallets, temperature and frost.
answers: By replaying the log.
