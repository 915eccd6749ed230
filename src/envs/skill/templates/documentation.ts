import { template } from "./template.ts";

export const documentation = {
  education: template({
    keywords:
      "education teach teaching tutor tutorial lesson course curriculum student quiz exam flashcard learner learning-path study classroom rubric grading mentor workshop",
    blueprint:
      "Mark a class's quiz, find the misconceptions and assign the next lessons. The skill decides partial credit, when a flawed question is dropped, and what counts as mastery.",
    inputs: {
      "responses.csv": "Answers of invented students, with blanks and retakes",
      "quiz.json": "Keys, objectives and what each wrong choice shows",
      "lessons.json": "Lessons and their prerequisites",
    },
    deliver: {
      "out/marks.csv": ["student, objective, score, mastered", "table", "Every mark"],
      "out/next.json": ["Each student's next lessons", "json", "The lessons, with prerequisites first"],
    },
    constraints: [
      "Include one question that strong students miss more often than weak ones.",
      "Refuse raw percentages, and the same lessons for all.",
    ],
  }),
  "knowledge-base": template({
    keywords:
      "knowledge-base knowledge wiki obsidian notion confluence note zettelkasten faq backlink second-brain memory glossary knowledge-graph capture logseq",
    blueprint:
      "Merge the duplicate notes of a wiki and mend its links. The skill decides which note is canonical, how aliases resolve, and when a note is stale.",
    inputs: {
      "notes.json": "Markdown notes by path, with aliases, dates and wiki links",
      "tags.txt": "The approved tags",
    },
    deliver: {
      "out/notes.json": ["The merged notes", "command", "Every link resolves, and every distinct fact is still there"],
      "out/index.md": ["Notes by topic, and orphans", "sections", "Each note under its right heading"],
    },
    constraints: [
      "Include links to headings, and link-like text inside code.",
      "Refuse deleting broken links, and folding everything into one note.",
    ],
  }),
  "technical-docs": template({
    keywords:
      "documentation docs doc readme docstring api-reference technical-writing adr decision-record specification spec mkdocs sphinx docusaurus jsdoc mermaid diagram markdown diataxis coauthoring",
    blueprint:
      "Bring a library's manual into line with its code and write the upgrade guide. The skill decides what is public, the parts of each entry, and how a deprecation is told.",
    inputs: {
      "library.py": "The present code, with changed defaults and a deprecated alias",
      "REFERENCE.md": "The manual of the last release",
    },
    deliver: {
      "REFERENCE.md": [
        "The current manual",
        "sections",
        "Each public name with its true parameters, and no private name",
      ],
      "UPGRADE.md": ["Examples for each breaking change", "command", "The examples run and print what they claim"],
    },
    constraints: [
      "Let one docstring disagree with the code, which is the truth.",
      "Refuse pasted source and empty examples: count the examples that ran.",
    ],
  }),
};
