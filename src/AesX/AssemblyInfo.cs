using System.Runtime.CompilerServices;

// Scratch buffers are kilobytes long. Each is cleared after use, so zeroing it first would be wasted.
[module: SkipLocalsInit]
