# Pieces that several resources share, read as ${self:custom.NAME}.

noParameters: []

lambdaTrust:
  Version: "2012-10-17"
  Statement:
    - Effect: Allow
      Principal: { Service: lambda.amazonaws.com }
      Action: sts:AssumeRole

statesTrust:
  Version: "2012-10-17"
  Statement:
    - Effect: Allow
      Principal: { Service: states.amazonaws.com }
      Action: sts:AssumeRole
      Condition: { StringEquals: { "aws:SourceAccount": !Ref AWS::AccountId } }

# For a state that calls a function. An InputError would only come again.
lambdaRetry:
  - { ErrorEquals: [InputError], MaxAttempts: 0 }
  - { ErrorEquals: [States.ALL], MaxAttempts: 6, IntervalSeconds: 5, BackoffRate: 2, JitterStrategy: FULL }

vpcConfig: !If
  - InVpc
  - { SubnetIds: !Split [",", !Ref SubnetIds], SecurityGroupIds: !Split [",", !Ref SecurityGroupIds] }
  - !Ref AWS::NoValue

vpcPolicy: !If [InVpc, !Ref NetworkPolicy, !Ref AWS::NoValue]

keyPolicy: !If [HasKey, !Ref KeyPolicy, !Ref AWS::NoValue]

logGroup:
  RetentionInDays: !Ref LogRetentionDays
  KmsKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]

# What a function needs to reach the FHIR server. Its role takes FhirAccessPolicy with it.
fhirEnvironment:
  LONGHAND_QUEUE_URL: !Ref WorkQueue
  LONGHAND_BATCH_MACHINE: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}-backfill
  LONGHAND_HOOK_SECRET: !Ref HookSecret
  LONGHAND_HOOK_URL: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/hook
  LONGHAND_SWEEP_SCHEDULE: !Ref SweepSchedule
  LONGHAND_SWEEP_TYPES: !Ref SweepTypes
  LONGHAND_SWEEP_OVERLAP_MINUTES: !Ref SweepOverlapMinutes
  LONGHAND_SOURCE_BUCKET: !Ref SourceBucket
  LONGHAND_MAX_FILE_MEGABYTES: !Ref MaxFileMegabytes
  LONGHAND_FILES_FROM_SERVER: !Ref FilesFromServer
  LONGHAND_FHIR_BASE_URL: !Ref FhirBaseUrl
  LONGHAND_FHIR_AUTH: !Ref FhirAuth
  LONGHAND_FHIR_TOKEN_URL: !Ref FhirTokenUrl
  LONGHAND_FHIR_CLIENT_ID: !Ref FhirClientId
  LONGHAND_FHIR_SECRET: !Ref FhirSecret
  LONGHAND_FHIR_KEY_ID: !Ref FhirKeyId
  LONGHAND_FHIR_SCOPE: !Ref FhirScope
  LONGHAND_FHIR_TIMEOUT_SECONDS: !Ref FhirTimeoutSeconds
  LONGHAND_ATTACHMENT_ORIGINS: !Ref AttachmentOrigins
  LONGHAND_WRITE_BACK: !Ref WriteBack
  LONGHAND_WRITE_BACK_TYPES: !Ref WriteBackTypes
  LONGHAND_WRITE_BACK_STATUSES: !Ref WriteBackStatuses
  LONGHAND_WRITE_PROVENANCE: !Ref WriteProvenance
  LONGHAND_CREATED_META: !Ref CreatedMeta
  LONGHAND_MAX_WRITE_BYTES: !Ref MaxWriteBytes
  LONGHAND_LEARN_FROM_NOTES: !Ref LearnFromNotes
