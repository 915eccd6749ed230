import { template } from "./template.ts";

export const devops = {
  cicd: template({
    keywords:
      "ci cd cicd ci-cd github-action gitlab-ci jenkins circleci pipeline continuous-integration continuous-delivery deploy deployment gitops argocd canary rollout bazel build-cache azure-devops",
    blueprint:
      "Mend a delivery pipeline that skips needed jobs and deploys too early. The skill decides which changes start which jobs, what a cache key holds, and the gates before each stage.",
    inputs: {
      "pipeline.json": "Jobs, needs, conditions and caches",
      "components.json": "Folders and what depends on them",
      "runs.jsonl": "Recent runs, with their changed files and outcomes",
    },
    deliver: {
      "pipeline.json": [
        "The mended pipeline",
        "command",
        "A hidden simulator runs the right jobs for hidden pushes and failures",
      ],
      "out/causes.csv": ["run, job, cause", "table", "The first cause of each bad run"],
    },
    constraints: [
      "Write the pipeline as JSON, since the standard library reads no YAML.",
      "Refuse running everything always, and removing or ignoring a failing job.",
    ],
  }),
  cloud: template({
    keywords:
      "cloud aws azure gcp terraform pulumi cloudformation bicep cdk lambda serverless s3 ec2 iam vpc infrastructure iac cloudflare vercel netlify multi-cloud finops",
    blueprint:
      "Review an infrastructure plan before it is applied and narrow a role to what it uses. The skill decides which changes destroy data, how cost is reckoned, and how grants are scoped.",
    inputs: {
      "plan.json": "Resource changes, with a replacement that looks like an update",
      "prices.csv": "Prices by size and region",
      "access.jsonl": "The calls that the role has made",
    },
    deliver: {
      "out/review.json": [
        "Blocked changes and the change in monthly cost",
        "json",
        "The risky resources and the amount",
      ],
      "out/policy.json": ["The narrowed policy", "command", "Hidden needed calls are allowed and the others denied"],
    },
    constraints: [
      "Accounts are invented and no provider is called.",
      "Refuse a wildcard grant, and a review that blocks every change.",
    ],
  }),
  containers: template({
    keywords:
      "docker dockerfile container containerize kubernetes k8s helm kubectl pod compose podman kustomize istio linkerd service-mesh ingress openshift cluster",
    blueprint:
      "Mend the manifests of a workload that never becomes ready, and fit it into a quota. The skill decides how requests and limits follow from usage, and how probes follow from start-up times.",
    inputs: {
      "manifests.json": "A deployment and a service whose labels and ports disagree",
      "usage.csv": "Memory, CPU and start-up samples",
      "quota.json": "The namespace's limits",
    },
    deliver: {
      "manifests.json": [
        "The mended objects",
        "command",
        "Selectors, ports, probes and resources hold, also during a rollout",
      ],
      "out/sizing.csv": ["container, cpu, memory", "table", "The derived requests"],
    },
    constraints: [
      "No container is started; mix units such as Mi, M and millicores.",
      "Refuse zero replicas, removed probes and privileged containers.",
    ],
  }),
  "git-workflows": template({
    keywords:
      "git github commit branch merge rebase pull-request pr worktree cherry-pick gh gitlab conventional-commit merge-conflict stash submodule issue",
    blueprint:
      "Backport a fix and the commits it needs to a release branch, through a conflict. The skill decides which commits qualify, their order, and the form of messages and tags.",
    inputs: {
      "history.fi": "A git fast-import stream with fixed authors and dates",
      "request.md": "The fix and the release that needs it",
    },
    deliver: {
      "backport.sh": [
        "Does the backport in a given repository",
        "command",
        "On a fresh import: the tree, commit order, trailers and tag",
      ],
      "out/commits.csv": ["commit, decision, reason", "table", "The decision on each candidate"],
    },
    constraints: [
      "Compare trees and messages, not the hashes of new commits.",
      "Refuse merging the whole branch, rewriting published history and leaving conflict markers.",
    ],
    runtime: ["bash", "python3", "git"],
  }),
  monitoring: template({
    keywords:
      "monitoring observability prometheus grafana datadog sentry alert alerting metric logging log tracing opentelemetry telemetry slo sli incident on-call postmortem runbook sre uptime",
    blueprint:
      "Find the incidents in a day of metrics and logs, and write alerts that would have caught them. The skill decides which requests count against the objective, the burn-rate windows and the severity.",
    inputs: {
      "counters.csv": "Request and error counters, with resets and gaps",
      "services.log": "Logs of several services, with different UTC offsets",
      "objectives.json": "Targets and maintenance windows",
    },
    deliver: {
      "out/incidents.csv": [
        "start, end, service, severity",
        "table",
        "The true incidents and their first failing service",
      ],
      "out/alerts.json": [
        "Windows and thresholds",
        "command",
        "They fire on hidden outages and stay quiet on short spikes",
      ],
    },
    constraints: ["Make the loudest service a victim, not the cause.", "Refuse alerts that always or never fire."],
  }),
};
