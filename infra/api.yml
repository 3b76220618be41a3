# The routes stand beside their functions.
Resources:
  Api:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Ref AWS::StackName
      ProtocolType: HTTP

  ApiStage:
    Type: AWS::ApiGatewayV2::Stage
    Properties:
      ApiId: !Ref Api
      StageName: $default
      AutoDeploy: true
      DefaultRouteSettings: { ThrottlingRateLimit: 500, ThrottlingBurstLimit: 1000 }
      AccessLogSettings:
        DestinationArn: !GetAtt ApiLogGroup.Arn
        Format: >-
          {"time":"$context.requestTime","requestId":"$context.requestId","route":"$context.routeKey","status":"$context.status","ip":"$context.identity.sourceIp","caller":"$context.identity.userArn"}

  ApiLogGroup:
    Type: AWS::Logs::LogGroup
    Properties: ${self:custom.logGroup}

Outputs:
  HookUrl:
    Description: The endpoint of a Subscription
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/hook
  EnrichUrl:
    Description: The operation. A client that signs a dollar sign wrongly can leave it out
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/$enrich
