# docs/teaching.md describes the run. lib/service/retrain/layout.ts and reports.ts name the same prefixes.
functions:
  retrain:
    description: Learns from the training prefix, and promotes the new model if the gate passes it
    handler: functions/retrain.handler
    role: !Sub ${RetrainRole.Arn}
    # The most that a new account may ask for.
    memorySize: 3008
    timeout: 900
    environment:
      LONGHAND_PROMOTION: !Ref Promotion
      # By name: the machine refers to this function, and a reference back would be a cycle.
      LONGHAND_RETRAIN_MACHINE: !Sub &machine arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:stateMachine:${AWS::StackName}-retrain

resources:
  Parameters:
    RetrainSchedule:
      Description: When retraining runs, as an EventBridge rate or cron expression. Empty for never
      Type: String
      Default: cron(0 6 * * ? *)
      AllowedPattern: ^((rate|cron)\(.+\))?$
    Promotion:
      Description: automatic makes a model live once the gate passes it, manual waits for "longhand models promote"
      Type: String
      Default: automatic
      AllowedValues: [automatic, manual]

  Conditions:
    HasRetrainSchedule: !Not [!Equals [!Ref RetrainSchedule, ""]]
    PromotesItself: !Equals [!Ref Promotion, automatic]

  Resources:
    RetrainRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument: ${self:custom.lambdaTrust}
        ManagedPolicyArns:
          - ${self:custom.keyPolicy}
          - ${self:custom.vpcPolicy}
        Policies:
          - PolicyName: retrain
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - Effect: Allow
                  Action: [logs:CreateLogStream, logs:PutLogEvents]
                  Resource: !GetAtt RetrainLogGroup.Arn
                - {
                    Effect: Allow,
                    Action: s3:ListBucket,
                    Resource: [!GetAtt NotesBucket.Arn, !GetAtt ModelsBucket.Arn],
                  }
                - { Effect: Allow, Action: s3:GetObject, Resource: !Sub "${NotesBucket.Arn}/training/*" }
                - { Effect: Allow, Action: s3:GetObject, Resource: !Sub "${ModelsBucket.Arn}/site-rules.csv" }
                - Effect: Allow
                  Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
                  Resource:
                    - !Sub ${NotesBucket.Arn}/retraining/*
                    - !Sub ${NotesBucket.Arn}/batch/retrain/*
                - Effect: Allow
                  Action: [s3:GetObject, s3:PutObject]
                  Resource:
                    - !Sub ${ModelsBucket.Arn}/versions/*
                    - !Sub ${ModelsBucket.Arn}/reports/*
                - Effect: Allow
                  Action: [s3:GetObject, !If [PromotesItself, s3:PutObject, !Ref AWS::NoValue]]
                  Resource: !Sub ${ModelsBucket.Arn}/pointer.json
                - { Effect: Allow, Action: states:StartExecution, Resource: *machine }

    RetrainRule:
      Type: AWS::Events::Rule
      Condition: HasRetrainSchedule
      Properties:
        ScheduleExpression: !Ref RetrainSchedule
        Targets: [{ Id: retrain, Arn: !GetAtt RetrainLambdaFunction.Arn }]

    RetrainRulePermission:
      Type: AWS::Lambda::Permission
      Condition: HasRetrainSchedule
      Properties:
        Action: lambda:InvokeFunction
        FunctionName: !Ref RetrainLambdaFunction
        Principal: events.amazonaws.com
        SourceArn: !GetAtt RetrainRule.Arn

    RetrainMachineRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument: ${self:custom.statesTrust}
        Policies:
          - PolicyName: retrain
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - { Effect: Allow, Action: lambda:InvokeFunction, Resource: !GetAtt RetrainLambdaFunction.Arn }
                # A Distributed Map runs each item as an execution of its own machine.
                # https://docs.aws.amazon.com/step-functions/latest/dg/iam-policies-eg-dist-map.html
                - { Effect: Allow, Action: states:StartExecution, Resource: *machine }
                - Effect: Allow
                  Action: [states:DescribeExecution, states:StopExecution]
                  Resource:
                    - !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${AWS::StackName}-retrain:*
                    - !Sub arn:${AWS::Partition}:states:${AWS::Region}:${AWS::AccountId}:execution:${AWS::StackName}-retrain/*

    RetrainMachine:
      Type: AWS::StepFunctions::StateMachine
      Properties:
        StateMachineName: !Sub ${AWS::StackName}-retrain
        RoleArn: !GetAtt RetrainMachineRole.Arn
        DefinitionSubstitutions:
          Invoke: !Sub arn:${AWS::Partition}:states:::lambda:invoke
          Function: !Ref RetrainLambdaFunction
        Definition:
          StartAt: HarvestShards
          States:
            HarvestShards:
              Type: Map
              ItemsPath: $.shards
              ItemSelector: { step: harvest, shard.$: $$.Map.Item.Value }
              # Leaves most of the account's concurrency to enrichment.
              MaxConcurrency: 40
              ItemProcessor:
                ProcessorConfig: { Mode: DISTRIBUTED, ExecutionType: STANDARD }
                StartAt: Harvest
                States:
                  Harvest:
                    Type: Task
                    Resource: ${Invoke}
                    Parameters: { FunctionName: "${Function}", Payload.$: $ }
                    # The results of all shards together must fit 256 KiB.
                    ResultSelector: {}
                    # Every step can be run again without harm.
                    Retry: ${self:custom.lambdaRetry}
                    End: true
              ResultPath: $.harvested
              Next: Merge
            Merge:
              Type: Task
              Resource: ${Invoke}
              Parameters: { FunctionName: "${Function}", Payload: { step: merge, round.$: $.round } }
              OutputPath: $.Payload
              Retry: ${self:custom.lambdaRetry}
              End: true

  extensions:
    RetrainLambdaFunction:
      Properties:
        VpcConfig: ${self:custom.vpcConfig}
    RetrainLogGroup:
      Properties: ${self:custom.logGroup}
