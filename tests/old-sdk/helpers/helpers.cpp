// The stand-ins that need no device. It is C as well as C++, and takes: -n=12 --rate=0.5 -name=out -flag
#include <cutil.h>
#include <multithreading.h>
#include <shrUtils.h>
#include <unistd.h>

static void check_arguments(int argc, const char **argv) {
  int n = 0, absent = 7;
  float rate = 0;
  char *name = NULL;
  assert(cutGetCmdLineArgumenti(argc, argv, "n", &n) && n == 12);
  assert(!cutGetCmdLineArgumenti(argc, argv, "na", &absent) && absent == 7);
  assert(shrGetCmdLineArgumentf(argc, argv, "rate", &rate) && rate == 0.5f);
  assert(cutGetCmdLineArgumentstr(argc, argv, "name", &name) && strcmp(name, "out") == 0);
  assert(cutCheckCmdLineFlag(argc, argv, "flag") && !cutCheckCmdLineFlag(argc, argv, "fla"));
}

static void check_comparisons(void) {
  const float a[] = {1, 2, 3, 4}, b[] = {1, 2, 3, 4.5f}, zeros[4] = {0}, nan[] = {1, 2, 3, NAN};
  const unsigned char dark[] = {10, 20}, light[] = {10, 25};
  assert(cutComparef(a, b, 3) && !cutComparef(a, b, 4) && !cutComparefe(nan, nan, 4, 1));
  assert(cutComparefe(a, b, 4, 0.5f) && !cutComparefe(a, b, 4, 0.4f));
  assert(cutComparefet(a, b, 4, 0.1f, 0.3f) && !cutComparefet(a, b, 4, 0.1f, 0.25f));
  assert(shrCompareL2fe(a, b, 4, 0.1f) && !shrCompareL2fe(a, b, 4, 0.09f) &&
         !cutCompareL2fe(zeros, zeros, 4, 1));
  assert(cutCompareube(dark, light, 2, 6) && !cutCompareube(dark, light, 2, 5));
}

static void check_files(void) {
  const float written[] = {0.1f, -2e20f, 3};
  float *read = NULL;
  unsigned count = 0, too_few = 2;
  assert(cutWriteFilef("values.dat", written, 3, 0, 0));
  assert(cutReadFilef(cutFindFilePath("values.dat", NULL), &read, &count, 0) && count == 3);
  assert(cutComparef(written, read, 3) && !cutReadFilef("values.dat", &read, &too_few, 0));
  assert(!cutFindFilePath("absent.dat", "bin/program") && !cutReadFilef("absent.dat", &read, &count, 0));
}

static void check_images(void) {
  // The first samples look like the blanks and comments of a header.
  const unsigned char grey[] = {'\n', '#', 0, 255, 51, 9}, colour[] = {1, 2, 3, 99, 4, 5, 6, 99};
  unsigned char *bytes = NULL;
  float *floats = NULL;
  unsigned width = 0, height = 0;
  assert(cutSavePGMub("grey.pgm", grey, 3, 2) && cutLoadPGMf("grey.pgm", &floats, &width, &height));
  assert(width == 3 && height == 2 && floats[3] == 1 && floats[4] == 0.2f);
  assert(cutSavePGMf("again.pgm", floats, 3, 2) && cutLoadPGMub("again.pgm", &bytes, &width, &height));
  assert(cutCompareub(grey, bytes, 6) && shrComparePGM("grey.pgm", "again.pgm", 0, 0));
  assert(cutSavePPM4ub("colour.ppm", colour, 2, 1) && cutLoadPPM4ub("colour.ppm", &bytes, &width, &height));
  assert(memcmp(bytes, "\1\2\3\0\4\5\6\0", 8) == 0 && !cutComparePPM("colour.ppm", "grey.pgm", 1, 0, 0));
  assert(truncate("grey.pgm", 13) == 0 && !cutLoadPPM4ub("grey.pgm", &bytes, &width, &height));
}

static void *run_timer(void *timer) {
  cutStartTimer(*(unsigned *)timer);
  usleep(2000);
  cutStopTimer(*(unsigned *)timer);
  return NULL;
}

static void check_timers(void) {
  unsigned timer = 0, other = 0;
  assert(cutCreateTimer(&timer) && cutCreateTimer(&other) && timer && timer != other);
  shrDeltaT(1);
  for (int i = 0; i < 2; i++) cutEndThread(cutStartThread(run_timer, &timer));
  assert(cutGetTimerValue(timer) > 3.9f && cutGetAverageTimerValue(timer) == cutGetTimerValue(timer) / 2);
  assert(shrDeltaT(1) > 0.0039 && cutGetTimerValue(other) == 0);
  assert(cutResetTimer(timer) && cutGetTimerValue(timer) == 0 && cutDeleteTimer(timer) &&
         !cutStartTimer(timer));
}

int main(int argc, char **argv) {
  check_arguments(argc, (const char **)argv);
  check_comparisons();
  check_files();
  check_images();
  check_timers();
  shrSetLogFileName("own.log");
  shrLog("%s %d\n", "both", 1);
  shrLogEx(LOGFILE | MASTER, 0, "result %.1f\n", 2.5);
  return 0;
}
