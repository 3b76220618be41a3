/** The `requestHandler` of every AWS client. The SDK's own default is to wait for ever. */
export const AWS_TIMEOUTS = { connectionTimeout: 5_000, socketTimeout: 60_000 };
