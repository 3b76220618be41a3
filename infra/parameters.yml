Description: Longhand expands the abbreviations in FHIR notes

Parameters:
  Locale:
    Description: Whose usage the notes follow. Empty to infer it from each note
    Type: String
    Default: ""
    AllowedValues: ["", US, UK]
  Threshold:
    Description: The least confidence of a resolved mention, from 0 to 1. Empty for Longhand's default
    Type: String
    Default: ""
    AllowedPattern: ^(0(\.\d+)?|1(\.0+)?)?$
  AllowRestricted:
    Description: Annotate and learn from notes that are labelled restricted or sensitive
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
  ConceptTags:
    Description: Tag each note or companion with the conditions, drugs, procedures and tests that it names
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]

  FhirBaseUrl:
    Description: The FHIR server's base URL. Empty to enrich only files and requests
    Type: String
    Default: ""
    AllowedPattern: ^(https://\S+)?$
  FhirAuth:
    Description: How Longhand signs in to the FHIR server
    Type: String
    Default: none
    AllowedValues: [none, client-credentials, smart, sigv4]
  FhirTokenUrl:
    Description: The OAuth token endpoint
    Type: String
    Default: ""
    AllowedPattern: ^(https://\S+)?$
  FhirClientId:
    Description: The OAuth client id
    Type: String
    Default: ""
  FhirSecret:
    Description: ARN of the SSM parameter or Secrets Manager secret that holds the client secret or SMART private key
    Type: String
    Default: ""
    AllowedPattern: ^(arn:[\w-]+:(ssm|secretsmanager):\S+)?$
  FhirKeyId:
    Description: The kid of a SMART private key that is stored as PEM
    Type: String
    Default: ""
  FhirScope:
    Description: The OAuth scopes to ask for, separated by spaces
    Type: String
    Default: ""
  FhirTimeoutSeconds:
    Description: The time allowed for one request or one attachment
    Type: Number
    Default: 20
    MinValue: 1
    MaxValue: 60
  AttachmentOrigins:
    Description: Origins besides the FHIR base that attachments may come from, separated by commas
    Type: String
    Default: ""
  HookSecret:
    Description: ARN of the SSM parameter or Secrets Manager secret that senders prove. The hook is closed without it
    Type: String
    Default: ""
    AllowedPattern: ^(arn:[\w-]+:(ssm|secretsmanager):\S+)?$
  HealthLakeDatastoreArn:
    Description: The HealthLake data store to listen to and read
    Type: String
    Default: ""
    AllowedPattern: ^(arn:[\w-]+:healthlake:[\w-]+:\d{12}:datastore/fhir/\w+)?$
  HealthLakeKeyArn:
    Description: The data store's customer key, if it has one
    Type: String
    Default: ""
    AllowedPattern: ^(arn:[\w-]+:kms:[\w-]+:\d{12}:key/[\w-]+)?$
  HealthLakeEventBus:
    Description: The name of the event bus that HealthLake's Subscription sends to
    Type: String
    Default: default

  WriteBack:
    Description: off sends results to the outbox, on writes them to the notes, companion writes them beside the notes, paused lets events wait
    Type: String
    Default: "off"
    AllowedValues: ["off", "on", companion, paused]
  WriteBackTypes:
    Description: Write back only these resource types or note type codes, separated by commas. Empty for all
    Type: String
    Default: ""
  WriteBackStatuses:
    Description: Write back only notes with these statuses, separated by commas, or all. Empty for all but drafts
    Type: String
    Default: ""
  WriteProvenance:
    Description: Create a Provenance for each write to a note
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
  CreatedMeta:
    Description: What the server demands in the meta of a resource that Longhand creates, as a JSON object
    Type: String
    Default: ""
    AllowedPattern: ^(\{.*\})?$
    MaxLength: 1500
  MaxWriteBytes:
    Description: The largest resource that the FHIR server accepts
    Type: Number
    Default: 5000000
    MinValue: 1000
  MaxConcurrency:
    Description: The most requests that the worker has open at the FHIR server at once
    Type: Number
    Default: 5
    MinValue: 2
    MaxValue: 1000

  SweepSchedule:
    Description: When to look for notes that the hook missed, as an EventBridge schedule. Empty for never
    Type: String
    Default: rate(5 minutes)
    AllowedPattern: ^((rate|cron)\(.+\))?$
  SweepTypes:
    Description: The resource types that the sweep searches, separated by commas. Bundle means document Bundles
    Type: String
    Default: DocumentReference,Composition,DiagnosticReport
    AllowedPattern: ^((DocumentReference|Composition|DiagnosticReport|Bundle)(, ?|$))+$
  SweepOverlapMinutes:
    Description: How long after its time stamp a change may first show in a search
    Type: Number
    Default: 15
    MinValue: 1
    MaxValue: 1440
  HealthLakeMaintenance:
    Description: Let `longhand strip` and `longhand doctor --write-test` write to HealthLake
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]

  SourceBucket:
    Description: A bucket of yours whose new files are enriched too
    Type: String
    Default: ""
    AllowedPattern: ^[a-z0-9.-]*$
  MaxFileMegabytes:
    Description: A file larger than this, as stored, goes to the batch path
    Type: Number
    Default: 200
    MinValue: 0
    MaxValue: 10000
  FilesFromServer:
    Description: Files are exports of the FHIR server, so their Binary URLs may be read from it and its deletes reach them
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
  LearnFromNotes:
    Description: Copy the server's notes to the training prefix as they are enriched
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
  NoteExpiryDays:
    Description: Days until files in the inbox and the outbox are deleted
    Type: Number
    Default: 30
    MinValue: 1
  TrainingExpiryDays:
    Description: Days until notes that LearnFromNotes copied are deleted
    Type: Number
    Default: 365
    MinValue: 1

  JwtIssuer:
    Description: Guard POST /$enrich with this issuer's tokens in place of IAM
    Type: String
    Default: ""
  JwtAudience:
    Description: The audience that those tokens must name
    Type: String
    Default: ""
  KmsKeyArn:
    Description: A customer key for the buckets, queues, logs and alarm topic. Empty for keys that AWS manages
    Type: String
    Default: ""
    # In a policy, an alias's ARN grants nothing.
    AllowedPattern: ^(arn:[\w-]+:kms:[\w-]+:\d{12}:key/[\w-]+)?$
  SubnetIds:
    Description: Private subnets to run the functions in, separated by commas
    Type: String
    Default: ""
  SecurityGroupIds:
    Description: Security groups for those subnets, separated by commas. The default is a placeholder
    Type: String
    Default: sg-00000000
  LogRetentionDays:
    Description: Days that logs are kept
    Type: Number
    Default: 90
    AllowedValues: [7, 14, 30, 60, 90, 180, 365, 731, 1096, 2192, 3653]
  AlarmEmail:
    Description: An address to send alarms to
    Type: String
    Default: ""

Conditions:
  HasFhirSecret: !Not [!Equals [!Ref FhirSecret, ""]]
  HasHookSecret: !Not [!Equals [!Ref HookSecret, ""]]
  HasHealthLake: !Not [!Equals [!Ref HealthLakeDatastoreArn, ""]]
  HasHealthLakeKey: !Not [!Equals [!Ref HealthLakeKeyArn, ""]]
  HasSourceBucket: !Not [!Equals [!Ref SourceBucket, ""]]
  HasJwtIssuer: !Not [!Equals [!Ref JwtIssuer, ""]]
  HasKey: !Not [!Equals [!Ref KmsKeyArn, ""]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  InVpc: !Not [!Equals [!Ref SubnetIds, ""]]
  IsPaused: !Equals [!Ref WriteBack, paused]
  KeepsHealthLakeCompanions: !And [!Condition HasHealthLake, !Equals [!Ref WriteBack, companion]]
  WritesToHealthLake: !Or
    - !Condition KeepsHealthLakeCompanions
    - !And [!Condition HasHealthLake, !Equals [!Ref WriteBack, "on"]]
  MaintainsHealthLake: !And [!Condition HasHealthLake, !Equals [!Ref HealthLakeMaintenance, "true"]]
  EncryptsForHealthLake: !Or [!Condition WritesToHealthLake, !Condition MaintainsHealthLake]
  Sweeps: !And [!Not [!Equals [!Ref FhirBaseUrl, ""]], !Not [!Equals [!Ref SweepSchedule, ""]]]
  Learns: !Equals [!Ref LearnFromNotes, "true"]
