functions:
  enrich:
    description: Enriches a resource or Bundle in place, by direct invoke or POST /$enrich
    handler: functions/enrich.handler
    role: !Sub ${EnrichRole.Arn}
    timeout: 29

resources:
  Resources:
    # It has no way to the FHIR server or the outbox, so no caller can make it fetch a note.
    EnrichRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument: ${self:custom.lambdaTrust}
        ManagedPolicyArns:
          - !Ref ModelReadPolicy
          - ${self:custom.keyPolicy}
          - ${self:custom.vpcPolicy}
        Policies:
          - PolicyName: enrich
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - Effect: Allow
                  Action: [logs:CreateLogStream, logs:PutLogEvents]
                  Resource: !GetAtt EnrichLogGroup.Arn

    EnrichIntegration:
      Type: AWS::ApiGatewayV2::Integration
      Properties:
        ApiId: !Ref Api
        IntegrationType: AWS_PROXY
        IntegrationUri: !GetAtt EnrichLambdaFunction.Arn
        PayloadFormatVersion: "2.0"

    # A variable, because clients send the dollar sign plain, as %24, or not at all.
    EnrichRoute:
      Type: AWS::ApiGatewayV2::Route
      Properties:
        ApiId: !Ref Api
        RouteKey: POST /{operation}
        Target: !Sub integrations/${EnrichIntegration}
        AuthorizationType: !If [HasJwtIssuer, JWT, AWS_IAM]
        AuthorizerId: !If [HasJwtIssuer, !Ref EnrichAuthorizer, !Ref AWS::NoValue]

    EnrichAuthorizer:
      Type: AWS::ApiGatewayV2::Authorizer
      Condition: HasJwtIssuer
      Properties:
        ApiId: !Ref Api
        Name: jwt
        AuthorizerType: JWT
        IdentitySource: [$request.header.Authorization]
        JwtConfiguration: { Issuer: !Ref JwtIssuer, Audience: [!Ref JwtAudience] }

    EnrichApiPermission:
      Type: AWS::Lambda::Permission
      Properties:
        Action: lambda:InvokeFunction
        FunctionName: !Ref EnrichLambdaFunction
        Principal: apigateway.amazonaws.com
        SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*

  extensions:
    EnrichLambdaFunction:
      Properties:
        VpcConfig: ${self:custom.vpcConfig}
    EnrichLogGroup:
      Properties: ${self:custom.logGroup}
