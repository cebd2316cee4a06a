name: lintkit
version: 0.1.0
usage: a real cluster's verdict on a chart, with no cluster
description: Runs lintkit, for example `helm lintkit diff old.tgz new.tgz`.
platformCommand:
  - command: $HELM_PLUGIN_DIR/scripts/helm-plugin
