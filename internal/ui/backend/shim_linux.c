// Dear ImGui's static library was built against glibc 2.38, whose headers redirect sscanf to __isoc23_sscanf. This weak
// definition lets the library link against an older glibc.
#include <stdarg.h>

int __isoc99_vsscanf(const char *text, const char *format, va_list arguments);

__attribute__((weak)) int __isoc23_sscanf(const char *text, const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	int assignedCount = __isoc99_vsscanf(text, format, arguments);
	va_end(arguments);
	return assignedCount;
}
