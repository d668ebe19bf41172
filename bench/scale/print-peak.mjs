// Loaded ahead of the command, to print its peak resident bytes as the last line of its output.
process.once("exit", () => console.log(`\n${1024 * process.resourceUsage().maxRSS}`));
