// Near miss: treats the matrix as one palindrome, and never asks for groups of four.
#include <bitset>
#include <iostream>

int main() {
    int height, width;
    std::cin >> height >> width;
    std::bitset<26> odd;
    for (char letter; std::cin >> letter;) odd.flip(letter - 'a');
    std::cout << (odd.count() <= 1 ? "Yes" : "No") << '\n';
}
