// A project that knows nothing of adsmcc, in three languages. It moves COUNT ints each way.
#ifndef PROJECT_H
#define PROJECT_H

enum { COUNT = 65536 };

#ifdef __cplusplus
extern "C" {
#endif

int *make_array(void);
void double_on_device(int *array);
long sum(const int *array);

#ifdef __cplusplus
}
#endif

#endif
