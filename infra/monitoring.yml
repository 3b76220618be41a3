# docs/operations.md says what to do about each alarm. lib/service/stack/telemetry.ts emits the Longhand metrics.
Resources:
  AlarmTopic:
    Type: AWS::SNS::Topic
    Properties:
      # CloudWatch cannot publish to a topic under the key that AWS manages. Alarms hold only counts.
      KmsMasterKeyId: !If [HasKey, !Ref KmsKeyArn, !Ref AWS::NoValue]

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: { TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail }

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: &alarm
        AlarmActions: [!Ref AlarmTopic]
        ComparisonOperator: GreaterThanThreshold
        Threshold: 0
        Statistic: Sum
        Period: 300
        EvaluationPeriods: 1
        TreatMissingData: notBreaching
      AlarmDescription: Notes or files failed on every try. Fix the cause in the worker's log, then redrive.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{ Name: QueueName, Value: !GetAtt DeadLetterQueue.QueueName }]
      Statistic: Maximum

  BacklogAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *alarm
      AlarmDescription: An event has waited an hour. The worker is paused, failing or behind.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{ Name: QueueName, Value: !GetAtt WorkQueue.QueueName }]
      Statistic: Maximum
      Threshold: 3600

  WorkerErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *alarm
      AlarmDescription: The worker crashed or ran out of time or memory. Its batch is delivered again.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: !Ref WorkerLambdaFunction }]

  SweepErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *alarm
      AlarmDescription: A sweep failed. The next one goes on from its checkpoint. If this lasts, run longhand doctor.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: !Ref SweepLambdaFunction }]

  BackfillFailedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *alarm
      AlarmDescription: A backfill or a large file stopped. Fix the cause in the backfill function's log, then resume.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{ Name: StateMachineArn, Value: !Ref BackfillMachine }]

  FunctionFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: &longhandAlarm
        <<: *alarm
        Namespace: Longhand
        Dimensions: [{ Name: Stack, Value: !Ref AWS::StackName }]
      AlarmDescription: A function could not serve a request. A lost hook means a note that is not enriched.
      MetricName: FunctionFailures

  ModelDamagedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *longhandAlarm
      AlarmDescription: The live model or its pointer is damaged, and an older model serves.
      MetricName: ModelDamaged

  RulesDamagedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *longhandAlarm
      AlarmDescription: The site's rules or lexicon cannot be read, so that cold functions wait, or a forbid matches no sense.
      MetricName: RulesDamaged

  HooksRefusedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *longhandAlarm
      AlarmDescription: Notifications are being refused. Check the Subscription's secret.
      MetricName: HooksRefused

  HooksEmptyAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *longhandAlarm
      AlarmDescription: Notifications name no note. Give the Subscription a payload.
      MetricName: HooksEmpty

  NotesNotFoundAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *longhandAlarm
      AlarmDescription: The server does not know notes that it announced. Check FhirBaseUrl and read access.
      MetricName: NotesNotFound

  WritesNotKeptAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *longhandAlarm
      AlarmDescription: Results could not be written to the server safely, and went to the outbox. The log gives the cause.
      MetricName: WritesNotKept

  ProvenanceMissedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *longhandAlarm
      AlarmDescription: Notes were written without their Provenance. Run longhand doctor --write-test.
      MetricName: ProvenanceMissed

  SweepRefusedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *longhandAlarm
      AlarmDescription: The server has begun to refuse the sweep of a type. This is told once. Run longhand doctor.
      MetricName: SweepRefused

  FileErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *longhandAlarm
      AlarmDescription: A file, or a line of one, is not FHIR. The report is under errors/.
      MetricName: FilesWithErrors

  RetrainRefusedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *longhandAlarm
      AlarmDescription: The gate refused a retrained model, and the live one goes on serving. Run "longhand models report".
      MetricName: RetrainRefused

  WithdrawnDataLiveAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *longhandAlarm
      AlarmDescription: The live model has learned from training objects that were since deleted or replaced.
      MetricName: WithdrawnDataLive

  TrainingSkippedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *longhandAlarm
      AlarmDescription: Notes under training/ cannot be read. retraining/problems.txt names them.
      MetricName: TrainingSkipped

  RetrainErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *alarm
      AlarmDescription: Retraining crashed or ran out of time or memory. The next run carries on from its harvests.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: !Ref RetrainLambdaFunction }]

  RetrainMachineAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      <<: *alarm
      AlarmDescription: The retraining state machine failed. The next run carries on from its harvests.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{ Name: StateMachineArn, Value: !Ref RetrainMachine }]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Notes", "region": "${AWS::Region}", "stat": "Sum", "period": 300, "metrics": [
              ["Longhand", "NotesWritten", "Stack", "${AWS::StackName}"],
              [".", "NotesToOutbox", ".", "."], [".", "NotesUnchanged", ".", "."],
              [".", "NotesRemoved", ".", "."], [".", "FilesEnriched", ".", "."], [".", "FilesToBatch", ".", "."]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Faults", "region": "${AWS::Region}", "stat": "Sum", "period": 300, "metrics": [
              ["Longhand", "Retries", "Stack", "${AWS::StackName}"],
              [".", "FunctionFailures", ".", "."], [".", "HooksRefused", ".", "."], [".", "NotesNotFound", ".", "."],
              [".", "WritesNotKept", ".", "."], [".", "FilesWithErrors", ".", "."], [".", "ModelDamaged", ".", "."]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Queues", "region": "${AWS::Region}", "stat": "Maximum", "period": 300, "metrics": [
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${WorkQueue.QueueName}",
                {"label": "waiting"}],
              [".", ".", ".", "${DeadLetterQueue.QueueName}", {"label": "dead letters"}],
              [".", "ApproximateAgeOfOldestMessage", ".", "${WorkQueue.QueueName}",
                {"label": "oldest, seconds", "yAxis": "right"}]]}},
          {"type": "metric", "width": 12, "height": 6, "properties": {
            "title": "Duration, 95th percentile", "region": "${AWS::Region}", "stat": "p95", "period": 300, "metrics": [
              ["AWS/Lambda", "Duration", "FunctionName", "${NotifyLambdaFunction}"],
              [".", ".", ".", "${WorkerLambdaFunction}"], [".", ".", ".", "${EnrichLambdaFunction}"]]}}
        ]}

Outputs:
  AlarmTopicArn:
    Value: !Ref AlarmTopic
