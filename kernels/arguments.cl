#define ECHO(type) \
  kernel void echo_##type(global type* out, type value) { out[0] = value; }

ECHO(char)
ECHO(uchar)
ECHO(short)
ECHO(ushort)
ECHO(int)
ECHO(uint)
ECHO(long)
ECHO(ulong)
ECHO(float)
ECHO(int2)
ECHO(float4)

kernel void echo_float3(global float* out, float3 value) {
  out[0] = value.x;
  out[1] = value.y;
  out[2] = value.z;
}

typedef struct {
  int first;
  float second;
  int third;
} record;

kernel void echo_bytes(global record* out, record value) {
  out->first = value.first;
  out->second = value.second;
  out->third = value.third;
}

kernel void is_null(global int* out, global const int* pointer) { out[0] = pointer == 0; }

kernel void mixed(global int* out, char a, long b, constant int* c, short d, local int* scratch, float e) {
  scratch[0] = c[1];
  out[0] = a;
  out[1] = (int)(b >> 32);
  out[2] = scratch[0];
  out[3] = d;
  out[4] = (int)e;
}

typedef struct {
  int values[50];
} large_record;

kernel void last_of_large(global int* out, large_record value) { out[0] = value.values[49]; }
