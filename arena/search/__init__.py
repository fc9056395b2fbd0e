"""Finding better trees and parameters by playing them, in memory."""
