import { template } from "./template.ts";

export const contentMedia = {
  "content-creation": template({
    keywords:
      "blog article newsletter copywriting copy social-media post tweet twitter linkedin headline editorial content-creation content-strategy press-release announcement comms tone voice proofread humanize translation",
    blueprint:
      "Turn a fact sheet into a launch article and a schedule of posts. The skill decides which claims may be used, the house terms, and the length and notices that each channel needs.",
    inputs: {
      "facts.json": "Claims with sources, approval states and embargo dates",
      "draft.md": "An old draft with outdated figures",
    },
    deliver: {
      "out/article.md": ["The article", "sections", "Approved figures under the right headings, and no withdrawn ones"],
      "out/posts.json": [
        "channel, date, text, claim ids",
        "command",
        "Each post meets its channel's limits and the embargoes",
      ],
    },
    constraints: [
      "Check facts and countable rules, never taste; match banned terms as whole words.",
      "Refuse the fact sheet pasted in, and one text repeated on every channel.",
    ],
  }),
  design: template({
    keywords:
      "design-system ui ux figma palette color typography font brand branding logo theme visual wireframe mockup poster canvas icon aesthetic design-token contrast layout designer",
    blueprint:
      "Derive light and dark themes from brand colours and apply them to a graphic. The skill decides the type scale, the roles of tokens, and which way a colour moves when its contrast is too low.",
    inputs: {
      "brand.json": "Base colours and sizes, and which are used together",
      "banner.svg": "A graphic with off-brand literal values",
    },
    deliver: {
      "out/tokens.json": ["Both themes", "json", "Each token's derived value"],
      "banner.svg": [
        "The restyled graphic",
        "command",
        "It uses only token values, meets the contrast and keeps its text",
      ],
    },
    constraints: [
      "Check parsed values, not a rendering; at least one base pair fails contrast.",
      "Refuse black on white throughout, and hidden or deleted elements.",
    ],
  }),
  documents: template({
    keywords:
      "pdf docx pptx xlsx word-document powerpoint excel spreadsheet slide presentation deck office ocr form-filling tracked-change document markitdown epub",
    blueprint:
      "Fill an office template from records and settle its tracked changes. The skill decides how placeholders split over runs are joined, whose changes are accepted, and how tables grow.",
    inputs: {
      "template.xml": "The main part of a DOCX, with split placeholders and tracked changes",
      "records.json": "Field values and table rows, some with XML characters",
    },
    deliver: {
      "out/document.xml": [
        "The finished part",
        "command",
        "It parses, with the expected text, table rows and run styles",
      ],
      "out/changes.csv": ["change, author, decision", "table", "Each tracked change and its outcome"],
    },
    constraints: [
      "Compare parsed XML, not bytes; only zipfile and xml are at hand.",
      "Refuse leftover placeholders, and a document rebuilt without its styles.",
    ],
  }),
  media: template({
    keywords:
      "video audio image photo gif ffmpeg subtitle caption transcribe transcription speech podcast music tts youtube thumbnail animation screenshot imagemagick sora",
    blueprint:
      "Cut a recording by an edit list and carry its captions over. The skill decides how timecodes map to samples, the fades at each join, and what becomes of a caption that spans a cut.",
    inputs: {
      "take.wav": "A few seconds of PCM sound, written by the generator",
      "edits.csv": "Ranges to keep, as timecodes",
      "captions.srt": "Captions of the uncut take",
    },
    deliver: {
      "out/cut.wav": ["The edited sound", "command", "Its format, length and samples around each join"],
      "out/captions.csv": ["start, end, text", "table", "Retimed captions, to the millisecond"],
    },
    constraints: [
      "Use formats that the wave module reads; state the tolerance for samples.",
      "Refuse silence of the right length, and one shift for all captions.",
    ],
  }),
};
