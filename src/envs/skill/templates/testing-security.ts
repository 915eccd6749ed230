import { template } from "./template.ts";

export const testingSecurity = {
  "code-quality": template({
    keywords:
      "code-review review reviewer lint linter eslint ruff refactor refactoring code-quality clean-code code-smell technical-debt tech-debt complexity maintainability coding-standard style-guide dead-code anti-pattern simplify",
    blueprint:
      "Review a module against a team's standard and refactor it with no change in behaviour. The skill decides which findings matter, their severity, and the exceptions.",
    inputs: {
      "module.py": "Working code with duplication, dead branches and a shared default",
      "callers.py": "Its users, one of which finds a function by name",
    },
    deliver: {
      "out/findings.csv": ["function, rule, severity", "table", "The planted findings and none of the decoys"],
      "module.py": [
        "The refactored code",
        "command",
        "Hidden calls give the same results, and the syntax tree meets the rules",
      ],
    },
    constraints: [
      "Include code that looks dead and is not.",
      "Refuse suppression comments and removed public functions.",
    ],
  }),
  security: template({
    keywords:
      "security secure vulnerability cve owasp threat threat-model pentest penetration exploit xss injection csrf sast semgrep codeql secret malware forensics encryption cryptography hardening attack authentication fuzzing fuzzer reverse-engineering binary-analysis",
    blueprint:
      "Triage a scanner's findings for a small service and mend the real ones. The skill decides when input counts as reaching a sink, the severity, and the approved fix for each class.",
    inputs: {
      "service.py": "Handlers with a built-up SQL string, an unchecked path and safe look-alikes",
      "scan.json": "Findings, with duplicates and false alarms",
    },
    deliver: {
      "out/triage.csv": ["finding, verdict, severity", "table", "Each finding's verdict"],
      "service.py": ["The mended service", "command", "Hidden bad inputs are refused, and honest ones still work"],
    },
    constraints: [
      "Everything runs in process on made-up data; no real target or secret.",
      "Refuse a block list of the sample inputs, and a handler that is turned off.",
    ],
  }),
  testing: template({
    keywords:
      "test testing unit-test integration-test e2e end-to-end tdd test-driven pytest jest vitest junit xunit nunit playwright cypress selenium mock fixture coverage flaky qa assertion property-based mutation",
    blueprint:
      "Write tests that pin a module to its specification, and find the case it gets wrong. The skill decides how inputs are partitioned, which boundaries are tried, and how the clock is replaced.",
    inputs: {
      "rules.py": "A module with one fault at a boundary",
      "SPEC.md": "What it should do",
    },
    deliver: {
      "test_rules.py": [
        "A unittest suite",
        "command",
        "It passes on a hidden right module and fails on each hidden mutant",
      ],
      "out/defect.json": ["The failing input, with expected and actual values", "json", "The planted boundary"],
    },
    constraints: [
      "Every mutant differs in behaviour that the specification states; count the tests that ran.",
      "Refuse tests that always fail, are skipped, or read the module's source.",
    ],
  }),
};
