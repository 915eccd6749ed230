import { template } from "./template.ts";

export const lifestyle = {
  "arts-crafts": template({
    keywords:
      "craft knitting crochet sewing embroidery quilt origami woodworking pottery painting drawing sketch yarn diy handmade calligraphy art generative-art",
    blueprint:
      "Resize a knitting pattern to another gauge and body, and work out the yarn. The skill decides ease, rounding to the motif's repeat, and how decreases are spread.",
    inputs: {
      "pattern.json": "Pieces, repeats and shaping for one size",
      "measurements.csv": "Body sizes and swatches, before and after washing",
    },
    deliver: {
      "out/rows.csv": ["piece, row, action, stitches", "table", "The stitch count after each shaping row"],
      "out/materials.json": ["Skeins by colour", "json", "Whole skeins, with the prescribed margin"],
    },
    constraints: [
      "Mix inches and centimetres; state how ties are rounded.",
      "Refuse plain scaling that breaks a repeat or the symmetry.",
    ],
  }),
  "culinary-arts": template({
    keywords:
      "recipe cooking cook baking bake ingredient meal kitchen cuisine chef food menu sourdough wine cocktail coffee grocery dish",
    blueprint:
      "Scale a menu for a party with allergies and write its shopping list. The skill decides substitutions, trimming losses, and which ingredients do not scale in proportion.",
    inputs: {
      "recipes.json": "Recipes that use other recipes, in mixed units",
      "guests.csv": "Portions and allergies",
      "pantry.csv": "Stock, densities and pack sizes",
    },
    deliver: {
      "out/quantities.csv": ["dish, ingredient, grams", "table", "Scaled amounts after substitution"],
      "out/shopping.csv": ["ingredient, packs", "table", "What is missing, in whole packs"],
    },
    constraints: [
      "Hide one allergen inside a sub-recipe.",
      "Refuse a dropped dish, and one factor for every ingredient.",
    ],
  }),
  "divination-mysticism": template({
    keywords:
      "tarot astrology horoscope zodiac natal numerology divination i-ching hexagram bazi feng-shui rune fortune mystic occult spiritual",
    blueprint:
      "Cast readings from recorded coin throws by one school's rules. The skill decides the value of each throw, the order of lines, and which text governs when several lines change.",
    inputs: {
      "throws.csv": "Six throws for each reading",
      "hexagrams.json": "Line patterns, numbers and passage ids",
    },
    deliver: {
      "out/charts.csv": ["reading, first hexagram, changing lines, second hexagram", "table", "Every chart"],
      "out/readings.md": ["A section for each reading", "sections", "The governing passage, and no other"],
    },
    constraints: [
      "Check the procedure, never a prediction; include readings with no and with six changing lines.",
      "Refuse lines read from the top, and a reading that cites every passage.",
    ],
  }),
  "literature-writing": template({
    keywords:
      "novel fiction story poem poetry screenplay narrative plot-outline protagonist character-arc chapter worldbuilding creative-writing prose literary verse author",
    blueprint:
      "Edit a story for continuity against its series bible. The skill decides which source is canon, how flashbacks are dated, and what a viewpoint character may know.",
    inputs: {
      "manuscript.md": "Numbered scenes, with planted slips and a character who lies",
      "bible.json": "People, places, dates and travel times",
    },
    deliver: {
      "out/slips.csv": ["scene, fact, right value", "table", "The planted slips, and not the lies"],
      "manuscript.md": [
        "The corrected story",
        "command",
        "The slips are mended and all other sentences are as they were",
      ],
    },
    constraints: [
      "Write original text, and check facts rather than style.",
      "Refuse deleted scenes, and a list that flags every scene.",
    ],
  }),
  "philosophy-ethics": template({
    keywords:
      "philosophy philosophical ethics ethical moral argument fallacy socratic stoic stoicism epistemology dilemma virtue utilitarian debate critical-thinking first-principles dialectic",
    blueprint:
      "Map a debate into claims and attacks, and find which claims stand. The skill decides what counts as an attack, how principles rank, and the standard for accepting a claim.",
    inputs: {
      "debate.md": "Numbered statements that support, rebut or undercut others",
      "principles.json": "The principle that each statement appeals to",
    },
    deliver: {
      "out/attacks.csv": ["from, to, kind, succeeds", "table", "The whole graph"],
      "out/verdicts.json": [
        "accepted, rejected or undecided, by claim",
        "json",
        "The status that the rules give each claim",
      ],
    },
    constraints: [
      "Check what follows from the stated rules, never which view is right; include a cycle.",
      "Refuse undecided for everything, and a count of supporters.",
    ],
  }),
  "wellness-health": template({
    keywords:
      "wellness wellbeing sleep meditation mindfulness mental-health stress habit journal mood therapy nutrition symptom medication health patient clinical medical treatment",
    blueprint:
      "Summarise a sleep diary and set next week's routine. The skill decides which day a night belongs to, when a week has enough entries, and how the sleep window is adjusted.",
    inputs: {
      "diary.csv": "Bed and waking times, naps, gaps and a clock change",
      "profile.json": "A fixed rising time and notes that may call for a referral",
    },
    deliver: {
      "out/weeks.csv": ["week, nights, minutes asleep, efficiency", "table", "Each week's figures"],
      "out/routine.json": ["Bedtime and whether to refer", "json", "The prescribed window and flag"],
    },
    constraints: [
      "The person is invented, and the rules are the skill's, not medical advice.",
      "Refuse missing nights counted as zero, and times averaged wrongly across midnight.",
    ],
  }),
};
