import { DAYS, GOODS, listOf, MONTHS, NAMES, TOWNS } from "./stock.ts";

export interface Genre {
  /** What is to be written. */
  ask: string;
  /** By slot, what the brief calls a detail, and its values. At level 3 the last one is corrected. */
  details: Record<string, [label: string, values: string[]]>;
  /** Three parts of a plain answer, which together use every detail. */
  parts: [string, string, string];
  /** Further sentences, for longer answers. */
  more: string[];
  /** A product of {count} and {each}: how the brief poses it, and a sentence with its {total}. */
  sum: [posed: string, stated: string];
  question: string;
  endings: string[];
  /** What a writer would reach for, and the plain answer does without. */
  cliches: string[];
  /** For the judge. */
  aim: string;
}

const VENUES = listOf(
  "library, boathouse, old mill, town hall, greenhouse, school gym, chapel, museum, bakery, orchard",
);

export const GENRES: Record<string, Genre> = {
  invitation: {
    ask: "[an invitation to a neighbourhood event|a friendly invitation for the notice board|an email that invites the neighbours to an event]",
    details: {
      event: [
        "the event",
        listOf(
          "seed swap, quiz night, book fair, repair workshop, poetry reading, soup supper, chess evening, choir concert",
        ),
      ],
      host: ["the host", NAMES],
      venue: ["the venue", VENUES],
      month: ["the month", MONTHS],
      day: ["the day", DAYS],
    },
    parts: [
      "[You are warmly invited to|We hope you will join us for|Please come to] our {event}, which {host} [is hosting|has offered to host] this year.",
      "It [takes place|will be held] on the first {day} of {month}. [We will gather|You will find us] in the {venue}, [where there is room for all|just a short walk from the square].",
      "[There is no need to book, so simply turn up.|Bring a friend if you can, as new faces are welcome.]",
    ],
    more: [
      "Tea and cake will be served during the break.",
      "Children may come if an adult is with them.",
      "The entrance has a ramp and a wide door.",
      "We expect to finish before it gets dark.",
      "Anyone who can help to tidy up will be thanked with biscuits.",
    ],
    sum: [
      "There are {count} tables with {each} seats each. Say how many seats there are in all",
      "We have {total} seats, so nobody should have to stand.",
    ],
    question: "Will you [be able to come|keep the evening free]?",
    endings: ["See you there", "All are welcome", "Do come along"],
    cliches: ["exciting", "unforgettable", "fun", "amazing", "thrilled"],
    aim: "A reader would know what is happening, where and when, and would feel welcome.",
  },
  complaint: {
    ask: "[a polite complaint to a shop|a firm but courteous letter about a faulty purchase|a message that asks a shop to put a faulty purchase right]",
    details: {
      item: ["what was bought", GOODS],
      town: ["the town of the shop", TOWNS],
      month: ["the month of the purchase", MONTHS],
      remedy: ["what you want", listOf("refund, replacement, repair, voucher, credit note")],
      day: ["the day by which you want a reply", DAYS],
    },
    parts: [
      "[I am writing about|I have a problem with] the {item} that I [bought|picked up] at your shop in {town} last {month}.",
      "It [came apart within a week|was already damaged when I unpacked it], although I [had treated it with care|followed the advice on the label]. I would [therefore like|now like to ask for] a {remedy}.",
      "Please [let me know|tell me] by {day} how you [intend to proceed|will settle the matter].",
    ],
    more: [
      "I still have the receipt and the original box.",
      "Your staff have always been helpful in the past.",
      "A photograph of the damage is enclosed with this letter.",
      "It was meant as a gift, which makes this more awkward.",
      "You can reach me at home on most mornings.",
    ],
    sum: [
      "You made {count} payments of {each} pounds. Say what you paid in all",
      "Altogether my payments came to {total} pounds.",
    ],
    question: "Could you [look into this for me|arrange to have it collected]?",
    endings: ["Thank you for your time", "I await your reply", "With thanks in advance"],
    cliches: ["disappointed", "unacceptable", "unfortunately", "terrible", "frustrated"],
    aim: "It says what went wrong and what the shop should do, and stays polite.",
  },
  story: {
    ask: "[a very short story about a discovery|a piece of flash fiction in which something lost turns up|a bedtime story about a surprising find]",
    details: {
      hero: ["the main character", NAMES],
      trade: [
        "their trade",
        listOf("beekeeper, ferry pilot, tailor, night porter, shepherd, locksmith, baker, surveyor"),
      ],
      weather: ["the weather", listOf("fog, snow, drizzle, hail, thunder, frost, sleet")],
      venue: ["the setting", VENUES],
      item: ["what is found", GOODS],
    },
    parts: [
      "{hero} had [worked|made a living] as a {trade} for [most of a lifetime|longer than anyone could recall]. One evening the {weather} [made it unwise to walk home|came on without warning].",
      "The only shelter was the {venue}, and [behind its door|under a sheet in the corner] lay a {item}. [It had belonged to a brother who went to sea.|On it were the initials of a friend from childhood.]",
      "By morning [a letter was written, the first in many years|an old quarrel no longer seemed to matter].",
    ],
    more: [
      "For a long while nothing moved but the shadows.",
      "Somewhere outside a dog barked and fell silent.",
      "The dust was so thick that it held every fingerprint.",
      "Memories came back slowly, and then all at once.",
      "Nobody in the village had spoken of those days since.",
    ],
    sum: [
      "It was lost for {count} spans of {each} weeks. Say how many weeks that is in all",
      "It had been missing for {total} weeks.",
    ],
    question: "[Who could have left it there|How had it come so far]?",
    endings: ["The road was clear at last", "And so the day began", "Nothing more was needed"],
    cliches: ["suddenly", "mysterious", "magical", "ancient", "heart"],
    aim: "It is a story: something happens, and it changes something for the main character.",
  },
  advert: {
    ask: "[an honest advert for a handmade product|a product description for a small workshop's website|a catalogue entry for a handmade product]",
    details: {
      item: ["the product", GOODS],
      maker: ["the maker", NAMES],
      town: ["where it is made", TOWNS],
      colour: ["its colour", listOf("amber, crimson, teal, olive, ivory, indigo, copper, charcoal")],
      month: ["the month when it goes on sale", MONTHS],
    },
    parts: [
      "[Each|Every] {item} is [made by hand|put together with care] by {maker}, who [runs|keeps] a small workshop in {town}.",
      "It [comes|is finished] in a [deep|soft] shade of {colour} that [will not fade|suits almost any home]. [We built it for daily use, and not for the shelf.|No two are quite alike, but all are built to last.]",
      "You can [order yours|buy one] from the start of {month}.",
    ],
    more: [
      "If it ever breaks, we will mend it for nothing.",
      "The materials all come from nearby suppliers.",
      "A damp cloth is enough to keep it clean.",
      "Our parcels contain paper and string, but no plastic.",
      "Visitors are welcome to watch the work being done.",
    ],
    sum: [
      "There will be {count} batches of {each}. Say how many will be made in all",
      "Only {total} of them will be made this year.",
    ],
    question: "[Is there a place for one in your home|Do you know someone who would like it]?",
    endings: ["Made to be used", "Order while they last", "Come and see it"],
    cliches: ["perfect", "unique", "stunning", "quality", "beautiful"],
    aim: "It gives a buyer concrete reasons to want the product, without empty boasts.",
  },
  apology: {
    ask: "[a note of apology to a friend|a sincere apology for losing something that you borrowed|a message that owns up to losing a friend's property]",
    details: {
      friend: ["the friend", NAMES],
      item: ["what you lost", GOODS],
      town: ["where you lost it", TOWNS],
      amends: [
        "what you offer to make up for it",
        listOf("dinner, picnic, theatre ticket, boat trip, fruit cake, weekend away"),
      ],
      day: ["the day when you will visit", DAYS],
    },
    parts: [
      "{friend}, I [have to tell you|am sorry to say] that I have lost the {item} you lent me.",
      "I [put it down|left it behind] somewhere in {town}, and [the fault is entirely mine|there is nobody else to blame]. [Of course I will replace it, and|Besides replacing it,] I would like to treat you to a {amends}.",
      "I will [call round|come and see you] on {day} so that we can talk.",
    ],
    more: [
      "You trusted me with it, and that trust matters.",
      "I went back twice and asked everyone nearby.",
      "It should not have taken me this long to write.",
      "I know that it was a present from your aunt.",
      "From now on I shall take better care of borrowed things.",
    ],
    sum: [
      "You will repay it in {count} parts of {each} pounds. Say how much that is in all",
      "Over the coming months I will pay back {total} pounds.",
    ],
    question: "[Can you forgive me|Would that be all right with you]?",
    endings: ["Your careless friend", "With much regret", "Until we meet"],
    cliches: ["deeply", "truly", "sincerely", "terrible", "apologize"],
    aim: "It takes the blame without excuses, and offers to put things right.",
  },
  notice: {
    ask: "[a notice that a building will be closed|a clear public notice about a closure|a short announcement of a closure for the local paper]",
    details: {
      venue: ["what closes", VENUES],
      town: ["the town", TOWNS],
      part: ["what needs repair", listOf("roof, boiler, staircase, wiring, floor, chimney, plumbing")],
      contact: ["whom to ask", NAMES],
      month: ["the month of the closure", MONTHS],
    },
    parts: [
      "The {venue} in {town} will be [closed|shut to the public] for the whole of {month}.",
      "[A recent inspection showed|Our surveyors have found] that the {part} is in need of repair, and [the work cannot be done safely with people inside|it would be unwise to wait any longer].",
      "If [this upsets your plans|you have a booking], please [speak to|get in touch with] {contact}, who [will be glad to help|can suggest another place].",
    ],
    more: [
      "There may be some noise during the day.",
      "The footpath beside the building will stay open.",
      "Any deposits that were paid will be returned in full.",
      "News of our progress will be posted on the gate.",
      "We have chosen a local firm for the job.",
    ],
    sum: [
      "The work takes {count} shifts of {each} hours. Say how many hours that is in all",
      "The job should take {total} hours from start to finish.",
    ],
    question: "[Have you left anything inside|Do you need to collect something first]?",
    endings: ["Thank you for your patience", "We will be back soon", "Please tell your neighbours"],
    cliches: ["inconvenience", "unfortunately", "kindly", "regret", "temporarily"],
    aim: "A reader learns quickly what closes, when and why, and where to turn.",
  },
};
