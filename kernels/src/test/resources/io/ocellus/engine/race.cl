KERNEL(race) {
  FIND_ROW(Plane);
  *LINE(int, row, 0) = ITEM;
}
