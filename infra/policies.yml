# Grants that more than one role can take. Each function's own role stands in its file.
Resources:
  # What an annotator is made of: the model, the site's rules and lexicon, and its corrections.
  ModelReadPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # Without ListBucket, S3 answers 403 for a missing key, not 404.
          - { Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt ModelsBucket.Arn }
          - Effect: Allow
            Action: s3:GetObject
            Resource:
              - !Sub ${ModelsBucket.Arn}/pointer.json
              - !Sub ${ModelsBucket.Arn}/site-rules.csv
              - !Sub ${ModelsBucket.Arn}/versions/*
              - !Sub ${NotesBucket.Arn}/training/lexicon/site-lexicon.csv
              - !Sub ${NotesBucket.Arn}/training/corrections/*
              - !Sub ${NotesBucket.Arn}/training/.undone/*
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !GetAtt NotesBucket.Arn
            Condition:
              StringLike:
                { "s3:prefix": [training/corrections/*, training/.undone/*, training/lexicon/site-lexicon.csv] }

  # Reading notes from the server or the inbox, and storing what comes of them.
  FhirAccessPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # A grant that is not needed repeats this one, because moto cannot drop AWS::NoValue from a list.
          - &listNotes { Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt NotesBucket.Arn }
          - { Effect: Allow, Action: s3:GetObject, Resource: !Sub "${NotesBucket.Arn}/inbox/*" }
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload]
            Resource:
              - !Sub ${NotesBucket.Arn}/outbox/*
              - !Sub ${NotesBucket.Arn}/errors/*
              - !Sub ${NotesBucket.Arn}/journal/*
              - !Sub ${NotesBucket.Arn}/removals/*
              - !Sub ${NotesBucket.Arn}/server/*
              # To take a removed note's excerpts out of them.
              - !Sub ${NotesBucket.Arn}/training/audit/*
              - !Sub ${NotesBucket.Arn}/audits/*
          - { Effect: Allow, Action: s3:DeleteObject, Resource: !Sub "${NotesBucket.Arn}/training/corrections/*" }
          - Effect: Allow
            Action: !If [Learns, [s3:GetObject, s3:PutObject, s3:DeleteObject], s3:DeleteObject]
            Resource: !Sub ${NotesBucket.Arn}/training/enriched/*
          - !If
            - HasSourceBucket
            - Effect: Allow
              Action: [s3:ListBucket, s3:GetObject]
              Resource:
                - !Sub arn:${AWS::Partition}:s3:::${SourceBucket}
                - !Sub arn:${AWS::Partition}:s3:::${SourceBucket}/*
            - *listNotes
          - !If &readFhirSecret
            - HasFhirSecret
            - { Effect: Allow, Action: [ssm:GetParameter, secretsmanager:GetSecretValue], Resource: !Ref FhirSecret }
            - *listNotes
          - !If
            - HasHealthLake
            - Effect: Allow
              Action: [healthlake:ReadResource, healthlake:VersionReadResource, healthlake:GetHistoryByResourceId]
              Resource: !Ref HealthLakeDatastoreArn
            - *listNotes
          - !If
            - WritesToHealthLake
            - Effect: Allow
              Action:
                - healthlake:PatchResource
                - healthlake:UpdateResource
                # A conditional create is a search and a create.
                - healthlake:SearchWithGet
                - healthlake:CreateResource
              Resource: !Ref HealthLakeDatastoreArn
            - *listNotes
          - !If
            - KeepsHealthLakeCompanions
            - { Effect: Allow, Action: healthlake:DeleteResource, Resource: !Ref HealthLakeDatastoreArn }
            - *listNotes
          # https://docs.aws.amazon.com/healthlake/latest/devguide/encryption-at-rest.html
          - !If
            - HasHealthLakeKey
            - Effect: Allow
              Action: !If
                - EncryptsForHealthLake
                - [kms:DescribeKey, kms:Decrypt, kms:GenerateDataKey]
                - [kms:DescribeKey, kms:Decrypt]
              Resource: !Ref HealthLakeKeyArn
            - *listNotes

  # Searching the server, and seeing how far the sweep has come.
  FhirSearchPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - *listNotes
          - { Effect: Allow, Action: s3:GetObject, Resource: !Sub "${NotesBucket.Arn}/sweep/*" }
          - *readFhirSecret
          - !If
            - HasHealthLake
            - { Effect: Allow, Action: healthlake:SearchWithGet, Resource: !Ref HealthLakeDatastoreArn }
            - *listNotes
          - !If
            - HasHealthLakeKey
            - { Effect: Allow, Action: [kms:DescribeKey, kms:Decrypt], Resource: !Ref HealthLakeKeyArn }
            - *listNotes

  # AWS's own ENI policy lacks DescribeSubnets, and its VPC policy would open every log group.
  # https://docs.aws.amazon.com/lambda/latest/dg/configuration-vpc.html#configuration-vpc-permissions
  NetworkPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: InVpc
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action:
              - ec2:CreateNetworkInterface
              - ec2:DescribeNetworkInterfaces
              - ec2:DescribeSubnets
              - ec2:DeleteNetworkInterface
              - ec2:AssignPrivateIpAddresses
              - ec2:UnassignPrivateIpAddresses
            Resource: "*"

  KeyPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasKey
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [kms:Decrypt, kms:GenerateDataKey]
            Resource: !Ref KmsKeyArn
            Condition:
              StringEquals:
                kms:ViaService:
                  - !Sub s3.${AWS::Region}.amazonaws.com
                  - !Sub sqs.${AWS::Region}.amazonaws.com
                  - !Sub ssm.${AWS::Region}.amazonaws.com
                  - !Sub secretsmanager.${AWS::Region}.amazonaws.com
