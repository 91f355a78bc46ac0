// Nothing here may load the runtime first: these tests need its loading to fail.
import sinon from 'sinon';
import { afterEach, expect, test } from 'vitest';
import { openBackend } from '../../server/backends/devices';
import { ExpectedError } from '../../server/system/errors';

afterEach(() => sinon.restore());

/** As Windows words it when a library that the binding links against is missing. */
const REFUSAL = 'The specified module could not be found.\r\nC:\\onnxruntime_binding.node';

test.each([
  { platform: 'win32', arch: 'x64', device: 'auto', needs: 'Visual C++ Redistributable' },
  { platform: 'win32', arch: 'arm64', device: 'webgpu', needs: 'Visual C++ Redistributable' },
  { platform: 'darwin', arch: 'arm64', device: 'cpu', needs: 'macOS 14' },
  { platform: 'linux', arch: 'x64', device: 'auto', needs: 'glibc 2.28' },
] as const)(
  'a runtime that $platform refuses asks for $needs, on the $device device',
  async ({ platform, arch, device, needs }) => {
    sinon.stub(process, 'platform').value(platform);
    sinon.stub(process, 'arch').value(arch);
    const refusal = Object.assign(new Error(REFUSAL), { code: 'ERR_DLOPEN_FAILED' });
    sinon.stub(process, 'dlopen').throws(refusal);

    const error = await openBackend({ device }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ExpectedError);
    expect(error.message).toContain('load (The specified module could not be found.). It needs');
    expect(error.message).toContain(needs);
    expect(error.message).not.toMatch(/Unified QG again|driver|--/);
  },
);
