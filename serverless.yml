# `npm run package` bundles the functions into build/longhand.zip and packages this stack offline. See docs/deploy.md.
service: longhand
configValidationMode: error

provider:
  name: aws
  runtime: nodejs26.x
  architecture: arm64
  # The size at which a function gets one whole core.
  memorySize: 1769
  versionFunctions: false
  deploymentMethod: direct
  deploymentBucket:
    blockPublicAccess: true
  stackParameters: ${file(./parameters.${sls:stage}.json), self:custom.noParameters}
  environment:
    LONGHAND_STACK: !Ref AWS::StackName
    LONGHAND_MODELS: !Sub s3://${ModelsBucket}
    LONGHAND_NOTES: !Sub s3://${NotesBucket}
    LONGHAND_LOCALE: !Ref Locale
    LONGHAND_THRESHOLD: !Ref Threshold
    LONGHAND_ALLOW_RESTRICTED: !Ref AllowRestricted
    LONGHAND_CONCEPT_TAGS: !Ref ConceptTags

plugins:
  - ./infra/first-deploy.cjs
  - ./infra/new-runtime.cjs

package:
  artifact: build/longhand.zip

# Each function is defined beside its role and triggers.
functions:
  - ${file(infra/enrich.yml):functions}
  - ${file(infra/notify.yml):functions}
  - ${file(infra/worker.yml):functions}
  - ${file(infra/retrain.yml):functions}
  - ${file(infra/backfill.yml):functions}
  - ${file(infra/sweep.yml):functions}
  - ${file(infra/doctor.yml):functions}

resources:
  - ${file(infra/parameters.yml)}
  - ${file(infra/buckets.yml)}
  - ${file(infra/queues.yml)}
  - ${file(infra/api.yml)}
  - ${file(infra/policies.yml)}
  - ${file(infra/monitoring.yml)}
  - ${file(infra/enrich.yml):resources}
  - ${file(infra/notify.yml):resources}
  - ${file(infra/worker.yml):resources}
  - ${file(infra/retrain.yml):resources}
  - ${file(infra/backfill.yml):resources}
  - ${file(infra/sweep.yml):resources}
  - ${file(infra/doctor.yml):resources}

custom: ${file(infra/shared.yml)}
