ConfigMap:
  fields:
    data: {keys: data-key}
    binaryData: {keys: data-key}
  code: [storage.config_map]
Secret:
  fields:
    data: {keys: data-key}
    stringData: {keys: data-key}
  code: [storage.secret]

# What each type of Secret must hold: all of `keys`, or one of `any_key`.
secret_types:
  kubernetes.io/dockercfg: {keys: [.dockercfg], json: true}
  kubernetes.io/dockerconfigjson: {keys: [.dockerconfigjson], json: true}
  kubernetes.io/basic-auth: {any_key: [username, password]}
  kubernetes.io/ssh-auth: {keys: [ssh-privatekey], filled: true}
  kubernetes.io/tls: {keys: [tls.crt, tls.key]}
  kubernetes.io/service-account-token: {annotation: kubernetes.io/service-account.name}
