functions:
  backfill:
    description: Takes the steps of a backfill, and answers `longhand backfill`
    handler: functions/backfill.handler
    role: !Sub ${BackfillRole.Arn}
    timeout: 900
    environment: ${self:custom.fhirEnvironment}

resources:
  Resources:
    BackfillRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument: ${self:custom.lambdaTrust}
        ManagedPolicyArns:
          - !Ref ModelReadPolicy
          - !Ref FhirAccessPolicy
          - !Ref FhirSearchPolicy
          - ${self:custom.keyPolicy}
          - ${self:custom.vpcPolicy}
        Policies:
          - PolicyName: backfill
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - &backfillLog
                  Effect: Allow
                  Action: [logs:CreateLogStream, logs:PutLogEvents]
                  Resource: !GetAtt BackfillLogGroup.Arn
                - Effect: Allow
                  Action: [s3:GetObject, s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload]
                  Resource: [!Sub "${NotesBucket.Arn}/backfill/*", !Sub "${NotesBucket.Arn}/batch/backfill/*"]
                - { Effect: Allow, Action: sqs:GetQueueAttributes, Resource: !GetAtt WorkQueue.Arn }
                - Effect: Allow
                  Action: states:StartExecution
                  Resource: ${self:custom.fhirEnvironment.LONGHAND_BATCH_MACHINE}
                - Effect: Allow
                  Action: [states:DescribeExecution, states:StopExecution]
                  Resource: !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${AWS::StackName}-backfill:*
                - !If
                  - MaintainsHealthLake
                  - Effect: Allow
                    # Strip deletes companions, and may have to test the server with a synthetic note.
                    Action:
                      - healthlake:CreateResource
                      - healthlake:PatchResource
                      - healthlake:UpdateResource
                      - healthlake:DeleteResource
                    Resource: !Ref HealthLakeDatastoreArn
                  - *backfillLog

    # A run's state is in the bucket, so a new execution goes on from wherever the last one ended.
    BackfillMachine:
      Type: AWS::StepFunctions::StateMachine
      Properties:
        # Named, as the function that it calls must know it first.
        StateMachineName: !Sub ${AWS::StackName}-backfill
        RoleArn: !GetAtt BackfillMachineRole.Arn
        DefinitionSubstitutions:
          Invoke: !Sub arn:${AWS::Partition}:states:::lambda:invoke
          List: !Sub arn:${AWS::Partition}:states:::s3:listObjectsV2
          Function: !GetAtt BackfillLambdaFunction.Arn
          Bucket: !Ref NotesBucket
        Definition:
          StartAt: Advance
          States:
            Advance:
              Type: Task
              Resource: ${Invoke}
              Parameters:
                FunctionName: ${Function}
                Payload: { execution.$: $$.Execution.Name, after.$: $ }
              OutputPath: $.Payload
              Retry: ${self:custom.lambdaRetry}
              Next: Any stage left?
            Any stage left?:
              Type: Choice
              Choices: [{ Variable: $.stage, IsPresent: true, Next: Each open task }]
              Default: Done
            Each open task:
              Type: Map
              Label: task
              ItemReader:
                Resource: ${List}
                Parameters: { Bucket: "${Bucket}", Prefix.$: $.prefix }
                # The children's outputs must fit in a state's 256 KB. Advance sends the rest round again.
                ReaderConfig: { MaxItems: 10000 }
              ItemSelector: { stage.$: $, key.$: $$.Map.Item.Value.Key }
              MaxConcurrencyPath: $.lanes
              ItemProcessor:
                ProcessorConfig: { Mode: DISTRIBUTED, ExecutionType: STANDARD }
                StartAt: Take a turn
                States:
                  Take a turn:
                    Type: Task
                    Resource: ${Invoke}
                    Parameters:
                      FunctionName: ${Function}
                      Payload: { stage.$: $.stage, key.$: $.key }
                    ResultSelector: { turn.$: $.Payload }
                    ResultPath: $.last
                    Retry: ${self:custom.lambdaRetry}
                    Next: More to do?
                  More to do?:
                    Type: Choice
                    Choices: [{ Variable: $.last.turn.waitSeconds, IsPresent: true, Next: Wait }]
                    Default: Task done
                  Wait: { Type: Wait, SecondsPath: $.last.turn.waitSeconds, Next: Take a turn }
                  Task done: { Type: Pass, Result: 0, End: true }
              ResultPath: $.outputs
              Next: Advance
            Done: { Type: Succeed }

    # https://docs.aws.amazon.com/step-functions/latest/dg/iam-policies-eg-dist-map.html
    BackfillMachineRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument: ${self:custom.statesTrust}
        Policies:
          - PolicyName: backfill-machine
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - { Effect: Allow, Action: lambda:InvokeFunction, Resource: !GetAtt BackfillLambdaFunction.Arn }
                - Effect: Allow
                  Action: states:StartExecution
                  Resource: ${self:custom.fhirEnvironment.LONGHAND_BATCH_MACHINE}
                - Effect: Allow
                  Action: [states:DescribeExecution, states:StopExecution]
                  Resource:
                    - !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${AWS::StackName}-backfill:*
                    - !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${AWS::StackName}-backfill/*
                - Effect: Allow
                  Action: s3:ListBucket
                  Resource: !GetAtt NotesBucket.Arn
                  Condition: { StringLike: { "s3:prefix": backfill/* } }

  extensions:
    BackfillLambdaFunction:
      Properties:
        VpcConfig: ${self:custom.vpcConfig}
    BackfillLogGroup:
      Properties: ${self:custom.logGroup}
