/** Which of HL7's security labels restrict a text, in FHIR and CDA alike. */

/** https://terminology.hl7.org/CodeSystem-v3-Confidentiality.html: restricted, and very restricted. */
const LEVELS = "R V";
/** Every code of https://terminology.hl7.org/ValueSet-v3-InformationSensitivityPolicy.html */
const SENSITIVITIES = `
  ADOL B BH CEL COGN DEMO DIA DOB DRGIS DVD EMOTDIS EMP EMPL ETH ETHUD GDIS GENDER HIV IDS LIVARG LOCIS MARST MH MST
  OPIOIDUD PATLOC PDS PHY PREGNANT PRS PSY PSYTHPN RACE REL SCA SDV SEX SICKLE SPI SSP STD SUD TBOO VIO`;
/** The laws in https://terminology.hl7.org/CodeSystem-v3-ActCode.html that guard some records more tightly than others. */
const LAWS = "42CFRPart2 42CFRPart2CD HIPAAPsyNotes HIPAASelfPay Title38Section7332";

const RESTRICTING = new Set(`${LEVELS} ${SENSITIVITIES} ${LAWS}`.toUpperCase().split(/\s+/));

export function isRestrictingCode(code: string | undefined): boolean {
  return RESTRICTING.has(code?.trim().toUpperCase() ?? "");
}
