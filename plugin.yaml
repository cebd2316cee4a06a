name: lintkit
version: 0.2.0
usage: a real cluster's verdict on a chart, with no cluster
description: Runs lintkit, for example `helm lintkit diff old.tgz new.tgz`.
# Before 3.18, Helm takes no entry that does not name the system.
platformCommand:
  - os: linux
    command: $HELM_PLUGIN_DIR/scripts/helm-plugin
  - os: darwin
    command: $HELM_PLUGIN_DIR/scripts/helm-plugin
