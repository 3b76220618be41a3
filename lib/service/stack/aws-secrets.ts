import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { GetParameterCommand, SSMClient } from "@aws-sdk/client-ssm";
import { AWS_TIMEOUTS } from "../../io/stores/aws-timeouts.ts";

export async function readManagedSecret(arn: string, region: string): Promise<string | undefined> {
  const client = new SecretsManagerClient({ region, requestHandler: AWS_TIMEOUTS });
  return (await client.send(new GetSecretValueCommand({ SecretId: arn }))).SecretString;
}

export async function readParameter(name: string, region: string | undefined): Promise<string | undefined> {
  const client = new SSMClient({ region, requestHandler: AWS_TIMEOUTS });
  return (await client.send(new GetParameterCommand({ Name: name, WithDecryption: true }))).Parameter?.Value;
}
