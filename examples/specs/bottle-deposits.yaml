theme: commerce
languages: [en, zh]
description: >
  A drinks wholesaler supplies cafes with crates that carry a deposit. Cafes order full crates, serve them until they
  are empty, return the empties for credit, report broken empties for which there is no credit, and have credit paid
  out. A cellar has room for only so many crates, full and empty together.
