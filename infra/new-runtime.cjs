/** An osls plugin. Lambda has the runtime that serverless.yml names, but osls 4.3 and cfn-lint 1.47 do not list it yet. */
module.exports = class NewRuntime {
  constructor({ service, configSchemaHandler }) {
    const listed = configSchemaHandler.schema.definitions.awsLambdaRuntime.enum;
    if (!listed.includes("nodejs26.x")) listed.push("nodejs26.x");
    this.hooks = {
      "after:package:compileFunctions": () => {
        for (const resource of Object.values(service.provider.compiledCloudFormationTemplate.Resources)) {
          // E3030 is the check of a value against a list.
          if (resource.Properties?.Runtime)
            resource.Metadata = { "cfn-lint": { config: { ignore_checks: ["E3030"] } } };
        }
      },
    };
  }
};
