# How repositories name the folders of their environments. An object that leaves one and appears in another has not moved.

# Each word, with the environment that it stands for.
names:
  {dev: dev, devel: dev, development: dev, local: local, sandbox: sandbox, test: test, testing: test, qa: qa, uat: uat,
   stage: staging, staging: staging, stg: staging, preprod: preprod, prod: prod, production: prod, prd: prod}
# Each folder in one of these is an environment, whatever its name.
parents: [clusters, env, envs, environments, overlays, regions, sites, stages]
