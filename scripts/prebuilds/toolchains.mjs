// The compilers that make the prebuilt addons. They come from conda-forge, into .toolchains/, on Linux x86-64.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fail, folderOfPackage, root } from "../compile.mjs";

const EMSCRIPTEN = "4.0.9";

/** Gives the folder that holds the packages. @param {string} name @param {string[]} packages */
function install(name, packages) {
  const prefix = join(process.env.FPROMPT_TOOLCHAINS ?? join(root, ".toolchains"), name);
  const complete = join(prefix, packages.join("+"));
  if (existsSync(complete)) return prefix;
  const options = ["create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge", ...packages];
  if (spawnSync("micromamba", options, { stdio: ["ignore", 2, 2] }).status !== 0) {
    fail(`micromamba is needed to install ${packages.join(" and ")}, and is missing or failed.`);
  }
  writeFileSync(complete, "");
  return prefix;
}

/**
 * GCC, as in most local builds, against glibc 2.28. The C++ library is linked in, since a host's may be older.
 * @param {string} platform conda's name for it @param {string} processor
 */
export function gcc(platform, processor) {
  const prefix = install(`gcc-${processor}`, [`gxx_impl_${platform}=14`, `sysroot_${platform}=2.28`]);
  return {
    CMAKE_SYSTEM_NAME: "Linux",
    CMAKE_SYSTEM_PROCESSOR: processor,
    CMAKE_CXX_COMPILER: join(prefix, "bin", `${processor}-conda-linux-gnu-g++`),
    CMAKE_MODULE_LINKER_FLAGS: "-s -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL,--gc-sections",
  };
}

/** For x86-64. Zig carries clang, musl and a C++ library, but not what `__builtin_cpu_supports` reads. */
export function musl() {
  const withGlibc = gcc("linux-64", "x86_64");
  const libgcc = execFileSync(withGlibc.CMAKE_CXX_COMPILER, ["-print-libgcc-file-name"], {
    encoding: "utf8",
  });
  const zig = join(install("zig", ["zig=0.15"]), "bin", "zig");
  return {
    ...withGlibc,
    CMAKE_CXX_COMPILER: `${zig};c++;-target;x86_64-linux-musl`,
    CMAKE_CXX_STANDARD_LIBRARIES: libgcc.trim(),
    CMAKE_CXX_FLAGS: "-g0",
    FPROMPT_AVX512_FLAGS: "-mevex512",
    CMAKE_MODULE_LINKER_FLAGS: "-s",
    CMAKE_LINK_DEPENDS_USE_LINKER: "OFF",
  };
}

export function emscriptenFolder() {
  return join(install("emscripten", [`emscripten=${EMSCRIPTEN}`]), "lib", `emscripten-${EMSCRIPTEN}`);
}

export function emscripten() {
  const folder = emscriptenFolder();
  // Its scripts need Python, and the toolchain brings one.
  process.env.PATH += delimiter + join(folder, "..", "..", "bin");
  return {
    CMAKE_TOOLCHAIN_FILE: join(folder, "cmake", "Modules", "Platform", "Emscripten.cmake"),
    FPROMPT_EMNAPI: folderOfPackage("emnapi"),
  };
}
