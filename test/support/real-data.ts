/** The folder of real data sets. Tests that need it skip when it is not set. */
export const dataDir = process.env.FPROMPT_DATA;
