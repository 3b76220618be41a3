import { createPrivateKey, type KeyObject, randomUUID } from "node:crypto";
import { InputError } from "../../io/input-error.ts";
import { exchange, type HttpRequest, refusal, succeeded } from "./http.ts";
import { type SecretReader, type ServerConfig, secureUrl } from "./server-config.ts";
import { ServerError } from "./server-error.ts";

/** Gives the headers that prove who sends a request. `renew` is set after the server has refused the last ones. */
export type Authorizer = (request: HttpRequest, renew: boolean) => Promise<Record<string, string>>;

/** SMART's recommended lifetime, for a server that states none. */
const DEFAULT_TOKEN_SECONDS = 300;

export function createAuthorizer(config: ServerConfig, readSecret: SecretReader): Authorizer {
  if (config.auth === "none") return async () => ({});
  return config.auth === "sigv4" ? signForHealthLake() : bearerTokens(config, readSecret);
}

function signForHealthLake(): Authorizer {
  const credentials = import("@aws-sdk/credential-provider-node").then(({ defaultProvider }) => defaultProvider());
  return async ({ url, method, headers, body }: HttpRequest): Promise<Record<string, string>> => {
    const { AwsV4Signer } = await import("aws4fetch");
    const { accessKeyId, secretAccessKey, sessionToken } = await (await credentials)();
    const region = /^healthlake(?:-fips)?\.([\w-]+)\./.exec(url.hostname)?.[1] ?? process.env.AWS_REGION;
    const signing = { accessKeyId, secretAccessKey, sessionToken, region, service: "healthlake" };
    // AWS requires its own headers to be signed.
    const own = Object.entries(headers).filter(([name]) => name.startsWith("x-amz-"));
    const signed = await new AwsV4Signer({ url: url.href, method, headers: own, body, ...signing }).sign();
    return Object.fromEntries(signed.headers);
  };
}

function bearerTokens(config: ServerConfig, readSecret: SecretReader): Authorizer {
  const { clientId, secret } = config;
  if (!config.tokenUrl || !clientId || !secret) {
    throw new InputError(`Signing in by ${config.auth} needs FhirTokenUrl, FhirClientId and FhirSecret`);
  }
  const url = secureUrl(config.tokenUrl, "FhirTokenUrl");
  let token: Promise<string> | undefined;
  let renewAt = 0;

  const requestToken = async (renew: boolean): Promise<string> => {
    const form = new URLSearchParams({ grant_type: "client_credentials" });
    if (config.scope) form.set("scope", config.scope);
    const headers: Record<string, string> = {
      accept: "application/json",
      "content-type": "application/x-www-form-urlencoded",
    };
    const credential = await readSecret(secret, renew);
    if (config.auth === "smart") {
      form.set("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer");
      form.set("client_assertion", await signAssertion(credential, clientId, config));
    } else {
      // RFC 6749, 2.3.1: both parts are form-encoded first.
      headers.authorization = `Basic ${btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(credential)}`)}`;
    }
    const limits = { signal: AbortSignal.timeout(config.timeoutMs), maxBytes: 1 << 20 };
    const reply = await exchange("Token request", { method: "POST", url, headers, body: `${form}` }, limits);
    if (!succeeded(reply)) {
      // No status: the token endpoint's 404 or 403 says nothing about the note that is being read.
      const { message, retryAfterSeconds } = refusal("Token request", reply);
      throw new ServerError(message, undefined, retryAfterSeconds);
    }
    const grant = parseGrant(reply.body);
    renewAt = Date.now() + 0.8 * grant.seconds * 1000;
    return grant.token;
  };

  return async (_request: HttpRequest, renew: boolean): Promise<Record<string, string>> => {
    if (!token || renew || Date.now() >= renewAt) {
      renewAt = Number.POSITIVE_INFINITY;
      token = requestToken(renew).catch((error: unknown) => {
        token = undefined;
        throw error;
      });
    }
    return { authorization: `Bearer ${await token}` };
  };
}

function parseGrant(body: Buffer | undefined): { token: string; seconds: number } {
  try {
    const { access_token: token, expires_in: seconds } = JSON.parse(String(body));
    if (typeof token === "string") return { token, seconds: Number(seconds) || DEFAULT_TOKEN_SECONDS };
  } catch {
    // Reported below, without the parser's quotation of the reply.
  }
  throw new ServerError("Token request: the reply holds no access token");
}

// https://hl7.org/fhir/smart-app-launch/client-confidential-asymmetric.html
async function signAssertion(privateKey: string, clientId: string, config: ServerConfig): Promise<string> {
  const { key, kid = config.keyId } = parsePrivateKey(privateKey);
  if (!kid) throw new InputError("The SMART key has no kid: set FhirKeyId");
  const { SignJWT } = await import("jose/jwt/sign");
  return new SignJWT({ iss: clientId, sub: clientId, aud: config.tokenUrl, jti: randomUUID() })
    .setProtectedHeader({ alg: key.asymmetricKeyType === "ec" ? "ES384" : "RS384", kid, typ: "JWT" })
    .setExpirationTime("4m")
    .sign(key);
}

function parsePrivateKey(text: string): { key: KeyObject; kid?: string } {
  try {
    if (!text.startsWith("{")) return { key: createPrivateKey(text) };
    const parsed = JSON.parse(text);
    const jwk = parsed.keys?.find((candidate: { d?: string }) => candidate.d) ?? parsed;
    return { key: createPrivateKey({ key: jwk, format: "jwk" }), kid: jwk.kid };
  } catch {
    throw new InputError("FhirSecret does not hold a private key as PEM or JWK");
  }
}
