# What a walk through a repository comes upon, and is not meant to be deployed.

# Words in the name of a folder that holds fixtures, examples, starters or what has been retired.
aside:
  [archive, archived, archives, attic, backup, backups, ci, deprecated, disabled, doc, docs, documentation, e2e, example,
   examples, fixture, fixtures, golden, hack, sample, samples, scaffold, skeleton, snapshots, starter, starters, template,
   templates, test, testdata, tests]
# These words name a kind of application or an environment too, so they count only in a folder at the top.
aside_at_top: [backup, backups, ci, snapshots, test]

# Hidden folders of other tools, which never hold a release.
hidden:
  [.git, .github, .gitlab, .gitea, .forgejo, .circleci, .buildkite, .tekton, .vscode, .idea, .devcontainer, .venv, .tox,
   .terraform, .cache, .renovate, .taskfiles, .husky]

# API groups of tools that read their settings from a file, and that no cluster serves.
tool_groups:
  [backstage.io, ctlptl.dev, eksctl.io, k0sctl.k0sproject.io, k3d.io, kbld.k14s.io, kind.x-k8s.io, kops.k8s.io, kpt.dev,
   kubeadm.k8s.io, kuttl.dev, scaffolder.backstage.io, vendir.k14s.io, chainsaw.kyverno.io, cli.kyverno.io]

# Words in the name of a values file that is no environment's own, as in values-example.yaml.
not_environments: [ci, common, default, defaults, example, examples, global, sample, schema, secret, secrets, template]

# The only groups without a dot that a server can have. An unknown kind in any other is some tool's.
short_groups: [apps, autoscaling, batch, extensions, policy]

# Labels of an API group that say nothing of who brings its CRDs.
general_labels: [k8s, x-k8s, kubernetes, networking, storage, config, operator, api, github]
# Words in the name of a chart that brings a group's CRDs, where the group's own name has none of them.
providers:
  monitoring.coreos.com: [prometheus]
  gateway.networking.k8s.io: [envoy, traefik, kong]
  postgresql.cnpg.io: [cloudnative-pg]
  autoscaling.k8s.io: [vpa, vertical-pod-autoscaler]
  bitnami.com: [sealed-secrets]
  elbv2.k8s.aws: [load-balancer-controller]
  externaldns.k8s.io: [external-dns]

# The APIs that every cluster of a distribution serves, by the word that shows in a root that is meant for one.
distributions:
  openshift-gitops: [security.openshift.io/v1, route.openshift.io/v1, config.openshift.io/v1]
