/** The words of the 28 domains. No noun serves two domains in one role, so no two skins share a tool's name. */

export type Role = "good" | "place" | "party" | "job";

export interface Domain extends Record<Role, string> {
  /** Completes "You run ...". */
  setting: string;
  firm: string;
  period: string;
  money: string;
  /** What goods and loads are counted in. */
  unit: string;
  /** The verb for finding out an entity's true figures. */
  probe: string;
}

function domain(setting: string, words: string): Domain {
  const [firm, good, place, party, job, period, money, unit, probe] = words.split(", ");
  return { setting, firm, good, place, party, job, period, money, unit, probe };
}

// biome-ignore format: a table of firm, good, place, party, job, period, money, unit, probe
export const DOMAINS: Record<string, Domain> = {
  aerospace: domain("a shop that overhauls airliners", "hangar, fastener, airfield, lessor, overhaul, week, dollars, kits, inspect"),
  agriculture: domain("a farming cooperative on a river plain", "cooperative, crop, farm, grower, harvest, week, euros, sacks, sample"),
  archaeology: domain("the field office of a desert expedition", "expedition, replica, camp, collector, excavation, month, dinars, crates, survey"),
  automotive: domain("a garage that keeps taxi fleets on the road", "garage, tyre, taxi rank, dealer, repair, day, euros, sets, examine"),
  baking: domain("a wholesale bakery in an old mill town", "bakery, pastry, cafe, miller, bake, day, pounds, trays, check"),
  brewing: domain("a regional brewery", "brewery, beer, pub, bottler, brew, week, crowns, kegs, assess"),
  chemicals: domain("a plant that makes fine chemicals", "plant, solvent, tank farm, refiner, synthesis run, week, francs, drums, assay"),
  computing: domain("a company that builds and hosts servers", "host, server model, data centre, reseller, migration, month, dollars, racks, benchmark"),
  construction: domain("a building firm in a growing city", "builder, mortar, building site, contractor, renovation, week, zlotys, pallets, survey"),
  education: domain("the supply office of a school district", "district, workbook, school, bookseller, course, semester, dollars, boxes, review"),
  energy: domain("a utility that serves a chain of islands", "utility, fuel, substation, trader, retrofit, month, kroner, tanks, audit"),
  fashion: domain("a small clothing label", "label, garment, boutique, weaver, collection, month, euros, bales, appraise"),
  film: domain("a studio that makes and equips films", "studio, prop, location, producer, shoot, week, dollars, cases, scout"),
  fishing: domain("a fishery on a northern coast", "fishery, fillet, harbour, skipper, voyage, day, kronur, tubs, sample"),
  floristry: domain("a nursery that supplies flower shops", "nursery, bouquet, flower shop, florist, planting, day, euros, buckets, inspect"),
  forestry: domain("a sawmill in the highlands", "sawmill, timber grade, lumberyard, landowner, felling, month, kronor, stacks, survey"),
  healthcare: domain("the pharmacy of a rural health service", "pharmacy, vaccine, clinic, wholesaler, screening, week, rand, coolers, audit"),
  hospitality: domain("the kitchen of a hotel group", "kitchen, dish, hotel, caterer, banquet, day, dirhams, platters, review"),
  mining: domain("a mine in the Andes", "mine, concentrate, pit, smelter, drilling, month, pesos, tonnes, assay"),
  museums: domain("a museum with a touring programme", "museum, print, gallery, auctioneer, restoration, month, pounds, folios, appraise"),
  music: domain("a workshop that makes and mends instruments", "workshop, instrument, concert hall, importer, commission, month, euros, cases, examine"),
  publishing: domain("an independent press", "press, title, bookshop, distributor, print run, month, pounds, cartons, review"),
  railways: domain("the works of a regional railway", "railway, bearing, station, foundry, refit, week, rupees, wagons, inspect"),
  recycling: domain("a yard that sorts and sells scrap", "yard, alloy, drop point, merchant, teardown, week, reais, skips, sample"),
  relief: domain("a relief agency after a flood", "agency, ration, shelter, vendor, mission, day, dollars, pallets, assess"),
  shipping: domain("a chandlery in a busy port", "chandlery, rope, pier, broker, salvage, week, dollars, coils, survey"),
  space: domain("the supply base of a lunar settlement", "base, propellant, outpost, operator, experiment, cycle, credits, canisters, scan"),
  telecoms: domain("a carrier that is wiring a province", "carrier, cable, exchange, installer, upgrade, month, shillings, reels, test"),
};
