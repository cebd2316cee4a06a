Job:
  fields:
    spec: {is: JobSpec, always: true}
  code: [job]
JobSpec:
  fields:
    parallelism: {min: 0}
    completions: {min: 0}
    activeDeadlineSeconds: {min: 0}
    backoffLimit: {min: 0}
    ttlSecondsAfterFinished: {min: 0, since: 21}
    completionMode: {enum: [NonIndexed, Indexed], since: 22}
    backoffLimitPerIndex: {min: 0, only_if: &indexed {completionMode: [Indexed]}, since: 29}
    maxFailedIndexes: {min: 0, max: 100000, only_if: *indexed, since: 29}
    podFailurePolicy: {is: FailurePolicy, since: 26}
    podReplacementPolicy: {enum: [Failed, TerminatingOrFailed], since: 29}
    successPolicy: {is: SuccessPolicy, only_if: *indexed, since: 31}
    managedBy: {is: domain-path, longest: 63, since: 32}
    selector: common.Selector
    template: {is: pods.Template, always: true}
  code: [job_spec]
FailurePolicy:
  fields:
    rules: {each: FailureRule, longest: 20}
FailureRule:
  required: [action]
  one_of: [onExitCodes, onPodConditions]
  fields:
    action: {enum: [FailJob, Ignore, Count], enum_since: {FailIndex: 28}}
    onExitCodes: ExitCodes
    onPodConditions: {each: PodCondition, longest: 20}
ExitCodes:
  required: [operator, values]
  fields:
    operator: {enum: [In, NotIn]}
    values: {unique: true, longest: 255}
  code: [exit_codes]
PodCondition:
  required: [type]
  fields:
    type: qualified-name
    status: {enum: ["True", "False", Unknown]}
SuccessPolicy:
  required: [rules]
  fields:
    rules: {each: SuccessRule, longest: 20}
SuccessRule:
  some_of: [succeededIndexes, succeededCount]
  fields:
    succeededCount: {min: 0}
CronJob:
  fields:
    spec: {is: CronJobSpec, always: true}
  code: [cron_job]
CronJobSpec:
  fields:
    schedule: {required: true, rule: invalid-schedule}
    timeZone: {code: time_zone, since: 25}
    startingDeadlineSeconds: {min: 0}
    concurrencyPolicy: {enum: [Allow, Forbid, Replace]}
    successfulJobsHistoryLimit: {min: 0}
    failedJobsHistoryLimit: {min: 0}
    jobTemplate: {is: JobTemplate, always: true}
  code: [schedule]
JobTemplate:
  fields:
    spec: {is: TemplateSpec, always: true}
TemplateSpec:
  like: JobSpec
  fields:
    selector: {forbidden: "in a CronJob, whose Jobs get their selectors from the server"}
    manualSelector: {enum: [false]}
