theme: industry
languages: [en, zh]
description: >
  In a foundry each furnace is charged with scrap, heated, made to melt scrap, and tapped into castings. Melting needs a
  hot furnace and cools it. Tapping wears the lining, a worn furnace cannot be tapped, and only one that holds little
  molten metal can be relined.
