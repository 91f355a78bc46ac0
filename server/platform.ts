/** Where ONNX Runtime has a build, as Node and VS Code name them. */
export const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-arm64', 'win32-x64', 'win32-arm64'];

export function thisPlatform(): string {
  return `${process.platform}-${process.arch}`;
}

/** The folder of a platform's binaries, from `node_modules`. */
export function runtimeFolder(platform = thisPlatform()): string {
  return `onnxruntime-node/bin/napi-v6/${platform.replace('-', '/')}`;
}

export function noRuntimeText(): string {
  return (
    `This copy of Unified QG has no ONNX Runtime for ${thisPlatform()}, so it cannot run models. ` +
    `There are builds for ${PLATFORMS.join(', ')}, and none for Alpine. Install the right one, or ` +
    'open the folder on such a machine with Remote SSH or a container.'
  );
}
