/** Where ONNX Runtime has a build, as Node and VS Code name them. */
export const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-arm64', 'win32-x64', 'win32-arm64'];

export function thisPlatform(): string {
  return `${process.platform}-${process.arch}`;
}

/** The folder of a platform's binaries, from `node_modules`. */
export function runtimeFolder(platform = thisPlatform()): string {
  return `onnxruntime-node/bin/napi-v6/${platform.replace('-', '/')}`;
}

/** What the runtime's binaries link against, or were built for. */
const RUNTIME_NEEDS: Partial<Record<NodeJS.Platform, string>> = {
  win32:
    'It needs the Microsoft Visual C++ Redistributable. Install the latest one from Microsoft, ' +
    'and try again.',
  darwin: 'It needs macOS 14 or later. Update macOS, or open the folder on another machine.',
};
const LINUX_NEEDS = 'It needs glibc 2.28 or later. Use a system or a container that has it.';

/** What to do when the runtime's files are there and the system refuses to load them. */
export function runtimeNeedsText(): string {
  return RUNTIME_NEEDS[process.platform] ?? LINUX_NEEDS;
}

export function noRuntimeText(): string {
  return (
    `This copy of Unified QG has no ONNX Runtime for ${thisPlatform()}, so it cannot run models. ` +
    `There are builds for ${PLATFORMS.join(', ')}, and none for Alpine. Install the right one, or ` +
    'open the folder on such a machine with Remote SSH or a container.'
  );
}
