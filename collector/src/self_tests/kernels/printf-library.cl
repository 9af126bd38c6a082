void print_second(int value) {
    printf("clreport printf: second %d\n", value);
}
