// The part of the AWS SDK that a store uses, in a module of its own so that it is loaded only when it is needed.
import { S3Client } from "@aws-sdk/client-s3";
import { AWS_TIMEOUTS } from "./aws-timeouts.ts";

export { DeleteObjectCommand, GetObjectCommand, PutObjectCommand, paginateListObjectsV2 } from "@aws-sdk/client-s3";

export const client: S3Client = new S3Client({
  // Emulators and other S3-compatible stores have no host name per bucket.
  forcePathStyle: Boolean(process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL),
  requestHandler: AWS_TIMEOUTS,
  // TLS guards a download, and a model has its own checksum. moto also misstates that of a multipart upload.
  responseChecksumValidation: "WHEN_REQUIRED",
});
